import {
  byName,
  differenceOfSorted,
  evictionOf,
  isDedicated,
  isFinished,
  isWaiting,
  matrixGroupsOf,
  podTolerations,
  runsNowhere,
  tolerates,
  type ClusterState,
  type NodeGroup,
  type PodRecord,
  type Toleration,
  type Workload,
} from '@taintdeck/scheduling';
import type { Column } from './group-verdicts';
import { knowsPods } from './unknown-parts';

type Problem = 'nowhere' | 'pending' | 'evicting' | 'untolerated';
const worstFirst: readonly Problem[] = ['pending', 'nowhere', 'evicting', 'untolerated'];

/** Where one workload's pods are. Every count is null when pods are unknown. */
export interface Tally {
  readonly running: number | null;
  readonly pending: number | null;
  readonly problems: readonly Problem[];
  runningIn(column: Column): number | null;
}

/** Neither finished nor Terminating. */
export function isActive(pod: PodRecord): boolean {
  return !pod.terminating && !isFinished(pod);
}

const groupsByNodeName = new WeakMap<readonly NodeGroup[], ReadonlyMap<string, NodeGroup>>();

/** A DaemonSet has a pod on every node, and is in the first rows of every matrix. */
const podsWorthRemembering = 100;
const countsByGroups = new WeakMap<readonly NodeGroup[], WeakMap<Workload, Counts>>();

interface Counts {
  readonly pods: readonly PodRecord[];
  readonly rules: readonly object[];
  /** How many of the active pods are `running`, have each problem, and are in the group of each id. */
  readonly of: ReadonlyMap<string, number>;
}

/** Counts the pods of a whole state against the matrix's groups. Pods change all the time, so it lasts for one request. */
export class PodCensus {
  readonly groups: readonly NodeGroup[];
  private readonly groupOf: ReadonlyMap<string, NodeGroup>;
  private readonly troubles = new Map<NodeGroup, Map<readonly Toleration[], Problem | null>>();

  constructor(private readonly state: ClusterState) {
    this.groups = matrixGroupsOf(state);
    this.groupOf =
      groupsByNodeName.get(this.groups) ??
      new Map(this.groups.flatMap((group) => group.nodes.map(({ name }) => [name, group] as const)));
    groupsByNodeName.set(this.groups, this.groupOf);
  }

  tally(workload: Workload): Tally {
    const known = knowsPods(this.state);
    const { pods, of } = this.countsOf(workload);
    const count = (what: string): number => of.get(what) ?? 0;
    const runningIn = (column: Column): number =>
      column.node === undefined
        ? count(column.id)
        : pods.filter((pod) => pod.nodeName === column.node && isActive(pod)).length;
    return {
      running: known ? count('running') : null,
      pending: known ? count('pending') : null,
      problems: worstFirst.filter((problem) =>
        problem === 'nowhere' ? this.fitsNowhere(workload) : count(problem) > 0,
      ),
      runningIn: (column) => (known ? runningIn(column) : null),
    };
  }

  hasPodInTrouble(workload: Workload): boolean {
    return this.state.podsOf(workload).some((pod) => this.troubleOf(pod) !== null);
  }

  fitsNowhere(workload: Workload): boolean {
    return runsNowhere(this.state, workload);
  }

  /** Of a large workload, only the pods that differ from the last count are looked at. */
  private countsOf(workload: Workload): Counts {
    const { settings, runtimeClasses, admission } = this.state;
    const pods = this.state.podsOf(workload);
    const remembered = countsByGroups.get(this.groups) ?? new WeakMap<Workload, Counts>();
    countsByGroups.set(this.groups, remembered);
    let last = remembered.get(workload);
    const rules = [settings, runtimeClasses, admission];
    if (last?.rules.some((rule, at) => rule !== rules[at])) last = undefined;
    if (last?.pods === pods) return last;

    const { left, came } = differenceOfSorted(last?.pods ?? [], pods, byName);
    const of = new Map(last?.of);
    for (const pod of left) this.addTo(of, pod, -1);
    for (const pod of came) this.addTo(of, pod, 1);
    const counts = { pods, rules, of };
    if (pods.length >= podsWorthRemembering) remembered.set(workload, counts);
    else remembered.delete(workload);
    return counts;
  }

  private addTo(counts: Map<string, number>, pod: PodRecord, amount: number): void {
    if (!isActive(pod)) return;
    const add = (what: string | null | undefined): void => {
      if (what) counts.set(what, (counts.get(what) ?? 0) + amount);
    };
    add(this.troubleOf(pod));
    if (pod.nodeName === null) return;
    add('running');
    add(this.groupOf.get(pod.nodeName)?.id);
  }

  private troubleOf(pod: PodRecord): Problem | null {
    if (pod.nodeName === null) return isWaiting(pod) ? 'pending' : null;
    const group = this.groupOf.get(pod.nodeName);
    if (!group?.taints.length || pod.mirror || !isActive(pod)) return null;
    const trouble = this.troubleOn(group, pod);
    // Another scheduler, such as Fargate's, need not heed NoSchedule.
    return trouble === 'untolerated' && pod.spec.constraints?.schedulerName ? null : trouble;
  }

  private troubleOn(group: NodeGroup, pod: PodRecord): Problem | null {
    if (!pod.admitted) {
      return this.troubleIn(
        group,
        podTolerations(this.state, pod).map(({ toleration }) => toleration),
      );
    }
    let judged = this.troubles.get(group);
    if (!judged) this.troubles.set(group, (judged = new Map<readonly Toleration[], Problem | null>()));
    const { tolerations } = pod.spec;
    if (!judged.has(tolerations)) judged.set(tolerations, this.troubleIn(group, tolerations));
    return judged.get(tolerations) ?? null;
  }

  private troubleIn({ taints }: NodeGroup, tolerations: readonly Toleration[]): Problem | null {
    const { settings } = this.state;
    if (evictionOf(taints, tolerations, settings).afterSeconds !== null) return 'evicting';
    const barred = taints.some(
      (taint) => isDedicated(taint) && !tolerations.some((each) => tolerates(each, taint, settings)),
    );
    return barred ? 'untolerated' : null;
  }
}
