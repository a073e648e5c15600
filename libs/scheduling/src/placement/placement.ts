import { kept } from '../kept';
import type { ClusterState, NodeRecord, Workload } from '../model';
import { byName } from '../subject';
import type { Rules } from './admit';
import { evaluatePlacement } from './evaluate-placement';
import type { Nodes } from './node-classes';
import { countOf, openClasses } from './open-nodes';
import type { Verdict } from './verdict';
import { classOf } from './workload-classes';

/** Placement judged class against class. It takes any workload, also one that is not in the state. */
export interface Placement {
  verdict(workload: Workload, node: NodeRecord): Verdict;
  /** Sorted by name. */
  eligibleNodes(workload: Workload): readonly NodeRecord[];
  eligibleCount(workload: Workload): number;
  /** The same object for workloads whose verdicts agree on every node: a key for callers' own caches. */
  classOf(workload: Workload): object;
}

const sortedByClasses = new WeakMap<readonly Nodes[], Nodes>();

/** Cheap to call: the work is done on demand, and kept for as long as the state's lists keep their identity. */
export function placementOf(state: Rules & Pick<ClusterState, 'nodes'>): Placement {
  const open = (workload: Workload): readonly Nodes[] => openClasses(state.nodes, classOf(state, workload));
  return {
    verdict: (workload, node) => evaluatePlacement(classOf(state, workload), node),
    eligibleCount: (workload) => countOf(open(workload)),
    eligibleNodes: (workload) =>
      kept(sortedByClasses, open(workload), () => open(workload).flat().sort(byName)),
    classOf: (workload) => classOf(state, workload),
  };
}
