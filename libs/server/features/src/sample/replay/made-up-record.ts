import { randomUUID } from 'node:crypto';
import {
  draftChange,
  EvictionTracker,
  Recorder,
  taintdeckItself,
  type Attribution,
  type ChangeDraft,
  type VersionWrite,
} from '@taintdeck/history';
import { fieldsOf } from '@taintdeck/planning';
import type { Clock } from '@taintdeck/platform';
import {
  poolLabelOf,
  poolOf,
  subjectOf,
  type ClusterStore,
  type ControllerRecord,
  type NodeRecord,
  type PodRecord,
} from '@taintdeck/scheduling';

const watched = { earliestAt: null, baseline: false, watched: true };
/** The trackers hold back what is newer, because real watches are not in step. */
const settleMs = 1000;

/** Has the collector's own recorders watch a made-up cluster, and keeps what they write in memory. */
export class MadeUpRecord {
  readonly versions: VersionWrite[] = [];
  readonly changes: ChangeDraft[] = [];
  private readonly recorder: Recorder;
  private readonly evictions: EvictionTracker;

  constructor(
    private readonly store: ClusterStore,
    private readonly clock: Clock,
  ) {
    this.recorder = new Recorder({
      clock,
      append: ({ versions = [], changes = [] }) => {
        this.versions.push(...versions);
        this.changes.push(...changes);
      },
      poolOf: (node) => poolOf(node, poolLabelOf(store.state())),
      state: () => store.state(),
    });
    this.evictions = new EvictionTracker((name) => this.recorder.nodes.versionOf(name));
  }

  begin(clusterName: string): void {
    const state = this.store.state();
    const [first, at] = [{ ...watched, baseline: true }, this.recorder.clock.next()];
    this.recorder.seeAllNodes(state.nodes, first, at);
    this.recorder.seeAllWorkloads(state, first, at);
    this.recorder.seeRuntimeClasses(state.runtimeClasses, at);
    const subject = { kind: 'Cluster', namespace: null, name: clusterName };
    const details = { nodes: state.nodes.length };
    this.changes.push(draftChange('baseline', subject, { ...taintdeckItself, at, details }));
  }

  seeNode(name: string): void {
    this.recorder.seeNode(name, this.store.state().node(name), watched);
  }

  seeWorkloads(): void {
    this.recorder.seeAllWorkloads(this.store.state(), watched, this.recorder.clock.next());
    this.recorder.workloads.recordSurvivors(Infinity);
  }

  seeBound(pod: PodRecord): void {
    const { landings, clock } = this.recorder;
    const now = this.clock.now().getTime();
    landings.seeBinding(pod, now);
    this.changes.push(...landings.takeRecords(this.store.state(), now + settleMs, false, () => clock.next()));
  }

  /** Call before the write is seen, so that it is recorded under its plan. */
  expectWrite<Target extends NodeRecord | ControllerRecord>(
    before: Target,
    after: Target,
    author: Attribution,
  ): void {
    const [now, fields] = [this.clock.now(), fieldsOf(after)];
    this.recorder.pending.add({
      id: randomUUID(),
      intent: {
        subject: subjectOf(before),
        uid: before.uid,
        author,
        before: fieldsOf(before),
        after: fields,
      },
      reply: { resourceVersion: after.resourceVersion, fields, at: now.toISOString() },
      since: now.getTime(),
    });
  }

  /** Names the author of the changes that `act` makes, as an audit log would. */
  audited(actorName: string, userAgent: string, act: () => void): void {
    const known = this.changes.length;
    act();
    for (const change of this.changes.slice(known).filter(({ refersTo }) => refersTo === null)) {
      const { subjectKind: kind, namespace, name, uid, id: refersTo, fieldManager } = change;
      if (!fieldManager?.startsWith(userAgent)) continue;
      const fields = { uid, refersTo, actorName, details: { uncertain: false, userAgent } };
      const at = this.recorder.clock.next();
      this.changes.push(draftChange('attribution', { kind, namespace, name }, { ...fields, at }));
    }
  }

  seeDeletedByTaint(pods: readonly PodRecord[]): void {
    const now = this.clock.now().getTime();
    for (const pod of pods)
      this.evictions.noteDeparture({ ...pod, disruptionReason: 'DeletionByTaintManager' }, now);
    const { settings } = this.store.state();
    this.changes.push(
      ...this.evictions.takeRecords(now + settleMs, settings, () => this.recorder.clock.next()),
    );
  }

  seeDrained({ namespace, name, uid, nodeName }: PodRecord, author: Attribution): void {
    this.recorder.recordEviction({ namespace, name, uid, node: nodeName ?? '' }, author);
  }
}
