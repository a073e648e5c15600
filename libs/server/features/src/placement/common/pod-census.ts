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
import { kept } from '@taintdeck/scheduling/kept';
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

/** Making it for 5,000 nodes takes 3 ms, which every page of placement would pay. */
const groupsByNodeName = new WeakMap<readonly NodeGroup[], ReadonlyMap<string, NodeGroup>>();

/** Of a node's pods, one for each list of tolerations. To read all 150,000 would hold a page up for 70 ms. */
const samplesByPods = new WeakMap<readonly PodRecord[], readonly PodRecord[]>();

function samplesOf(pods: readonly PodRecord[]): readonly PodRecord[] {
  return kept(samplesByPods, pods, () => [
    ...new Map(pods.map((pod) => [pod.admitted ? pod.spec.tolerations : pod, pod])).values(),
  ]);
}

/** Counts the pods of a whole state against the matrix's groups. Pods change all the time, so it lasts for one request. */
export class PodCensus {
  readonly groups: readonly NodeGroup[];
  private readonly groupOf: ReadonlyMap<string, NodeGroup>;
  private readonly troubles = new Map<NodeGroup, Map<readonly Toleration[], Problem | null>>();

  constructor(private readonly state: ClusterState) {
    this.groups = matrixGroupsOf(state);
    this.groupOf = kept(groupsByNodeName, this.groups, () => {
      const groupOf = new Map<string, NodeGroup>();
      for (const group of this.groups) for (const { name } of group.nodes) groupOf.set(name, group);
      return groupOf;
    });
  }

  tally(workload: Workload): Tally {
    const pods = this.state.podsOf(workload).filter(isActive);
    const troubles = new Set<Problem | null>();
    const countsById = new Map<string, number>();
    let [running, pending] = [0, 0];
    for (const pod of pods) {
      const group = pod.nodeName === null ? undefined : this.groupOf.get(pod.nodeName);
      const trouble = this.troubleOf(pod, group);
      troubles.add(trouble);
      if (trouble === 'pending') pending++;
      if (pod.nodeName !== null) running++;
      if (group) countsById.set(group.id, (countsById.get(group.id) ?? 0) + 1);
    }
    const ifKnown = (count: number): number | null => (knowsPods(this.state) ? count : null);
    return {
      running: ifKnown(running),
      pending: ifKnown(pending),
      problems: worstFirst.filter((problem) =>
        problem === 'nowhere' ? runsNowhere(this.state, workload) : troubles.has(problem),
      ),
      runningIn: ({ id, node }) =>
        ifKnown(
          node === undefined
            ? (countsById.get(id) ?? 0)
            : pods.filter(({ nodeName }) => nodeName === node).length,
        ),
    };
  }

  /** The workloads that have a pod which is Pending, or on a node whose taints it does not tolerate. */
  troubledWorkloads(): Set<Workload> {
    const troubled = this.state.unboundPods().filter(isWaiting);
    for (const group of this.groups.filter(({ taints }) => taints.length > 0)) {
      for (const { name } of group.nodes) {
        const pods = this.state.podsOn(name);
        if (samplesOf(pods).some((pod) => this.troubleOn(group, pod)))
          troubled.push(...pods.filter((pod) => this.troubleOf(pod, group)));
      }
    }
    // A taint on a zone troubles tens of thousands of pods, and those of one owner have one workload.
    const siblings = [...groupBy(troubled, ({ namespace }) => namespace).values()].flatMap((pods) => [
      ...groupBy(pods, (pod) => pod.owner ?? pod).values(),
    ]);
    return new Set(siblings.map(([pod]) => this.state.workloadOf(pod)));
  }

  private troubleOf(pod: PodRecord, group: NodeGroup | undefined): Problem | null {
    if (pod.nodeName === null) return isWaiting(pod) ? 'pending' : null;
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
    const { tolerations } = pod.spec;
    const byTolerations = kept(this.troubles, group, () => new Map());
    return kept(byTolerations, tolerations, () => this.troubleIn(group, tolerations));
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
