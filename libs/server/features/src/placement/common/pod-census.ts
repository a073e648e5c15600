import {
  evictionOf,
  groupBy,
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
  readonly runningIn: (column: Column) => number | null;
}

/** Neither finished nor Terminating. */
export function isActive(pod: PodRecord): boolean {
  return !pod.terminating && !isFinished(pod);
}

/** Counts the pods of a whole state against the matrix's groups. Pods change all the time, so it lasts for one request. */
export class PodCensus {
  readonly groups: readonly NodeGroup[];
  private readonly groupOf: ReadonlyMap<string, NodeGroup>;
  private readonly troubles = new Map<NodeGroup, Map<readonly Toleration[], Problem | null>>();

  constructor(private readonly state: ClusterState) {
    this.groups = matrixGroupsOf(state);
    this.groupOf = new Map(
      this.groups.flatMap((group) => group.nodes.map(({ name }) => [name, group] as const)),
    );
  }

  tally(workload: Workload): Tally {
    const pods = this.state.podsOf(workload).filter(isActive);
    const troubles = pods.map((pod) => this.troubleOf(pod));
    const nodes = pods.flatMap(({ nodeName }) => nodeName ?? []);
    const nodesIn = groupBy(nodes, (name) => this.groupOf.get(name)?.id);
    const counted = (items: readonly unknown[]): number | null =>
      knowsPods(this.state) ? items.length : null;
    return {
      running: counted(nodes),
      pending: counted(troubles.filter((trouble) => trouble === 'pending')),
      problems: worstFirst.filter((problem) =>
        problem === 'nowhere' ? runsNowhere(this.state, workload) : troubles.includes(problem),
      ),
      runningIn: ({ id, node }) =>
        counted(node === undefined ? (nodesIn.get(id) ?? []) : nodes.filter((name) => name === node)),
    };
  }

  hasPodInTrouble(workload: Workload): boolean {
    return this.state.podsOf(workload).some((pod) => this.troubleOf(pod) !== null);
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
