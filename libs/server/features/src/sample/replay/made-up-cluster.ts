import type { Attribution } from '@taintdeck/history';
import { fieldManager } from '@taintdeck/kube';
import { fieldsOf, type EditableFields, type Person, type Target } from '@taintdeck/planning';
import {
  applyTaintEdit,
  ClusterStore,
  cordonTaint,
  evictionOf,
  formatTaint,
  groupBy,
  parseTaintSpecs,
  taintsMissingFrom,
  type ClusterRecord,
  type ClusterState,
  type ControllerRecord,
  type NodeRecord,
  type PodRecord,
  type Taint,
} from '@taintdeck/scheduling';
import { MadeUpPods } from './made-up-pods';
import { MadeUpRecord } from './made-up-record';
import type { StoryClock } from './story-clock';
import { isNewerThan, recordsAt } from './week-ago';

export const nodeController = 'kube-controller-manager';

/**
 * A cluster in memory, for a story to act on. It starts a week before `present`, whose newer objects arrive by
 * themselves at the times of their creation.
 */
export class MadeUpCluster {
  private readonly store = new ClusterStore();
  readonly record: MadeUpRecord;
  private readonly pods: MadeUpPods;
  private readonly presentUids: ReadonlySet<string>;
  private lastVersion = 1;

  /** @param rewind Takes back from an object what the story is going to do to it. */
  constructor(
    name: string,
    present: readonly ClusterRecord[],
    rewind: (record: ClusterRecord) => ClusterRecord,
    private readonly clock: StoryClock,
  ) {
    const start = clock.now();
    this.record = new MadeUpRecord(this.store, clock);
    this.pods = new MadeUpPods(this.store, clock, (pod) => this.record.seeBound(pod));
    this.presentUids = new Set(present.map(({ uid }) => uid));
    for (const record of recordsAt(start, present.map(rewind))) this.store.put(record);
    this.pods.schedule();
    for (const pod of this.state.unboundPods()) this.pods.remove(pod);
    this.record.begin(name);
    for (const record of present.filter((each) => isNewerThan(start, each)))
      clock.at(new Date(record.createdAt ?? 0), () => this.create(record));
  }

  get state(): ClusterState {
    return this.store.state();
  }

  node(name: string): NodeRecord {
    const node = this.state.node(name);
    if (!node) throw new Error(`The story has no node ${name}.`);
    return node;
  }

  create(record: ClusterRecord): void {
    if (record.kind === 'Node') {
      this.store.put({ ...record, fieldManager: 'kubelet' });
      this.record.seeNode(record.name);
    } else if (record.kind === 'Pod') this.rollOut(record);
    else this.store.put(record);
    if ('template' in record || (record.kind === 'Pod' && !record.owner)) this.record.seeWorkloads();
  }

  deleteNode(name: string): void {
    const pods = this.state.podsOn(name);
    this.store.remove('Node', null, name);
    this.record.seeNode(name);
    for (const pod of pods) this.pods.delete(pod);
  }

  /** Its kubelet stops reporting. */
  silence(name: string): void {
    this.store.put({ ...this.node(name), ready: null, silent: true });
    const key = 'node.kubernetes.io/unreachable';
    this.taint(name, [`${key}:NoSchedule`, `${key}:NoExecute`], nodeController);
  }

  /** @param specs As for kubectl. */
  taint(name: string, specs: readonly string[], manager: string): void {
    const node = this.node(name);
    const taints = applyTaintEdit(node.taints, parseTaintSpecs(specs), { overwrite: false });
    this.patchNode(node, { taints }, manager);
  }

  kubectlTaint(user: Person, names: readonly string[], spec: string): void {
    this.record.audited(user.name, 'kubectl', () => {
      for (const name of names) this.taint(name, [spec], 'kubectl-taint');
    });
  }

  kubectlCordon(user: Person, name: string): void {
    this.record.audited(user.name, 'kubectl', () => {
      this.patchNode(this.node(name), { cordon: true }, 'kubectl');
    });
  }

  /** A plan's write. Gives the fields as the API server would answer them. */
  patch(target: Target, fields: EditableFields, author: Attribution): EditableFields {
    if (target.kind === 'Pod') throw new Error('No story edits a pod.');
    return fieldsOf(
      target.kind === 'Node'
        ? this.patchNode(target, fields, fieldManager, author)
        : this.patchTemplate(target, fields, author),
    );
  }

  evict(pod: PodRecord, author: Attribution): void {
    this.record.seeDrained(pod, author);
    this.pods.delete(pod);
  }

  private patchNode(
    node: NodeRecord,
    { taints, cordon }: EditableFields,
    manager: string,
    author?: Attribution,
  ): NodeRecord {
    const patched = {
      ...node,
      resourceVersion: String(++this.lastVersion),
      ...(taints && {
        taints: taints.map((taint) => this.dated(taint, node, manager)),
        fieldManager: manager,
      }),
      ...(cordon !== undefined && { unschedulable: cordon, cordonManager: cordon ? manager : null }),
    };
    this.store.put(patched);
    if (author) this.record.expectWrite(node, patched, author);
    this.record.seeNode(node.name);
    if (patched.unschedulable !== node.unschedulable)
      this.taint(node.name, [`${formatTaint(cordonTaint)}${cordon ? '' : '-'}`], nodeController);
    if (taintsMissingFrom(patched.taints, node.taints).some(({ effect }) => effect === 'NoExecute'))
      this.startTimers(node.name);
    this.pods.scheduleSoon();
    return patched;
  }

  private dated(taint: Taint, node: NodeRecord, manager: string): Taint {
    const known = node.taints.find((other) => formatTaint(other) === formatTaint(taint));
    if (known || (taint.effect !== 'NoExecute' && manager !== nodeController)) return known ?? taint;
    return {
      ...taint,
      timeAdded: this.clock
        .now()
        .toISOString()
        .replace(/\.\d+Z$/, 'Z'),
    };
  }

  private startTimers(name: string): void {
    const secondsLeft = ({ spec }: PodRecord): number | null =>
      evictionOf(this.state.node(name)?.taints ?? [], spec.tolerations, this.state.settings).afterSeconds;
    for (const [seconds, pods] of groupBy(this.state.podsOn(name), secondsLeft)) {
      const evict = (): void => {
        const due = this.state.podsOn(name).filter((pod) => pods.includes(pod) && secondsLeft(pod) !== null);
        this.record.seeDeletedByTaint(due);
        for (const pod of due) this.pods.delete(pod);
      };
      if (seconds === 0) evict();
      else if (seconds !== null) this.clock.after(seconds, evict);
    }
  }

  private patchTemplate(
    controller: ControllerRecord,
    { tolerations = controller.template.tolerations }: EditableFields,
    author: Attribution,
  ): ControllerRecord {
    const template = { ...controller.template, tolerations };
    const patched = { ...controller, template, fieldManager, resourceVersion: String(++this.lastVersion) };
    this.store.put(patched);
    for (const child of this.store.controllersIn(controller.namespace))
      if (child.owner?.uid === controller.uid) this.store.put({ ...child, template });
    this.record.expectWrite(controller, patched, author);
    this.record.seeWorkloads();
    return patched;
  }

  /** A pod of the present takes the place of one of its owner's earlier pods. */
  private rollOut(pod: PodRecord): void {
    const earlier = this.state
      .podsIn(pod.namespace)
      .filter(({ uid, owner }) => !this.presentUids.has(uid) && owner?.uid === pod.owner?.uid);
    const replaced =
      earlier.find(({ name }) => name === pod.name) ??
      earlier.find(({ nodeName }) => nodeName === pod.nodeName) ??
      (pod.owner?.kind === 'ReplicaSet' && pod.nodeName !== null ? earlier[0] : undefined);
    if (replaced) this.pods.remove(replaced);
    this.store.put({ ...pod, ready: pod.nodeName !== null, terminating: false });
    if (pod.nodeName !== null) this.record.seeBound(pod);
  }
}
