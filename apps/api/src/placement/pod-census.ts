import {
  evictionOf,
  isDaemonSet,
  isDedicated,
  isFinished,
  mayGainTolerations,
  nodeGroupsOf,
  placementOf,
  podTolerations,
  tolerates,
  type ClusterState,
  type NodeGroup,
  type PodRecord,
  type Toleration,
  type Workload,
} from '@taintdeck/scheduling';
import { partsOf, type Column } from './group-verdicts';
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

export function isActive(pod: PodRecord): boolean {
  return !isFinished(pod);
}

/** A manifest that no API server has stored is not waiting for anything. */
export function isWaiting(pod: PodRecord): boolean {
  return pod.nodeName === null && pod.admitted && !pod.terminating && isActive(pod);
}

const groupsByNodeName = new WeakMap<readonly NodeGroup[], ReadonlyMap<string, NodeGroup>>();

/** A DaemonSet has a pod on every node, and is in the first rows of every matrix. */
const podsWorthRemembering = 100;
const tallies = new WeakMap<readonly PodRecord[], { basis: readonly unknown[]; tally: Tally }>();

/** Counts pods against node groups. Pods change all the time, so it lasts for one request. */
export class PodCensus {
  readonly groups: readonly NodeGroup[];
  private readonly groupOf: ReadonlyMap<string, NodeGroup>;
  private readonly troubles = new Map<NodeGroup, Map<readonly Toleration[], Problem | null>>();

  constructor(private readonly state: ClusterState) {
    this.groups = nodeGroupsOf(state);
    this.groupOf =
      groupsByNodeName.get(this.groups) ??
      new Map(this.groups.flatMap((group) => group.nodes.map(({ name }) => [name, group] as const)));
    groupsByNodeName.set(this.groups, this.groupOf);
  }

  tally(workload: Workload): Tally {
    const { state } = this;
    const pods = state.podsOf(workload);
    if (pods.length < podsWorthRemembering) return this.count(workload, pods.filter(isActive));
    const basis = [workload, this.groups, state.settings, state.runtimeClasses, state.unreadable];
    const last = tallies.get(pods);
    if (last?.basis.every((part, at) => part === basis[at])) return last.tally;
    const tally = this.count(workload, pods.filter(isActive));
    tallies.set(pods, { basis, tally });
    return tally;
  }

  private count(workload: Workload, pods: readonly PodRecord[]): Tally {
    const known = knowsPods(this.state);
    const byGroup = new Map<string | undefined, number>();
    const problems = new Set<Problem | null>([this.fitsNowhere(workload) ? 'nowhere' : null]);
    let running = 0;
    for (const pod of pods) {
      problems.add(this.troubleOf(pod));
      if (pod.nodeName === null) continue;
      const id = this.groupOf.get(pod.nodeName)?.id;
      byGroup.set(id, (byGroup.get(id) ?? 0) + 1);
      running++;
    }
    const runningIn = ({ id, node }: Column): number =>
      node === undefined ? (byGroup.get(id) ?? 0) : pods.filter((pod) => pod.nodeName === node).length;
    return {
      running: known ? running : null,
      pending: known ? pods.filter(isWaiting).length : null,
      problems: worstFirst.filter((problem) => problems.has(problem)),
      runningIn: (column) => (known ? runningIn(column) : null),
    };
  }

  hasPodInTrouble(workload: Workload): boolean {
    return this.state.podsOf(workload).some((pod) => this.troubleOf(pod) !== null);
  }

  fitsNowhere(workload: Workload): boolean {
    const { state } = this;
    if (workload.idle || workload.mirror || placementOf(state).eligibleCount(workload) > 0) return false;
    // A DaemonSet for hardware that this cluster lacks is doing as it should.
    if (isDaemonSet(workload))
      return this.groups.some((group) => partsOf(state, workload, group)[0]?.verdict.fit === 'blocked');
    return !mayGainTolerations(state, workload);
  }

  private troubleOf(pod: PodRecord): Problem | null {
    if (pod.nodeName === null) return isWaiting(pod) ? 'pending' : null;
    const group = this.groupOf.get(pod.nodeName);
    if (!group?.taints.length || pod.mirror || pod.terminating || !isActive(pod)) return null;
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
