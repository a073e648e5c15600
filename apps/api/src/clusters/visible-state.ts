import type { ClusterState } from '@taintdeck/scheduling';
import type { Sight } from '../access/sight';

const filtered = new WeakMap<object, Map<string, readonly unknown[]>>();

/** The same list for the same input, because the engine caches its work against a list's identity. */
function visibleOf<Item extends { readonly namespace: string }>(
  items: readonly Item[],
  sight: Sight,
): readonly Item[] {
  const key = JSON.stringify(sight.patternLists);
  const bySight = filtered.get(items) ?? new Map<string, readonly unknown[]>();
  filtered.set(items, bySight);
  if (!bySight.has(key))
    bySight.set(
      key,
      items.filter(({ namespace }) => sight.sees(namespace)),
    );
  return bySight.get(key) as readonly Item[];
}

/** The state without the namespaces that are out of sight. */
export function visibleState(state: ClusterState, sight: Sight): ClusterState {
  if (sight.everything) return state;
  const workloads = visibleOf(state.workloads, sight);
  return {
    ...state,
    workloads,
    budgets: visibleOf(state.budgets, sight),
    get podCount() {
      return workloads.reduce((count, workload) => count + state.podsOf(workload).length, 0);
    },
    workload: (subject) => (sight.sees(subject.namespace) ? state.workload(subject) : undefined),
    podsOn: (nodeName) => state.podsOn(nodeName).filter(({ namespace }) => sight.sees(namespace)),
  };
}
