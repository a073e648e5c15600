import type { NamespaceScope } from '@taintdeck/access';
import { poolKinds, type ClusterState, type PodRecord } from '@taintdeck/scheduling';
import { kept } from '@taintdeck/scheduling/kept';

const visibleParts = new WeakMap<object, Map<string, unknown>>();

/** The same part of the same whole, because the engine caches its work against their identity. */
function keptForScope<Whole extends object>(whole: Whole, scope: NamespaceScope, make: () => Whole): Whole {
  const byScope = kept(visibleParts, whole, () => new Map());
  return kept(byScope, JSON.stringify(scope.patternLists), make) as Whole;
}

function isVisible(item: object, scope: NamespaceScope): boolean {
  const { kind, name, namespace, claim } = item as Partial<Record<'kind' | 'name' | 'namespace', string>> & {
    claim?: string | null;
  };
  if (kind === 'Namespace') return scope.sees(name ?? '');
  // A volume names the claim that holds it.
  if (kind === 'PersistentVolume') return !claim || scope.sees(claim.slice(0, claim.indexOf('/')));
  // A machine group is shown as its nodes are, wherever its definition is kept.
  return namespace === undefined || poolKinds.some((each) => each === kind) || scope.sees(namespace);
}

/** The state without the namespaces that are outside the scope. */
export function visibleState(state: ClusterState, scope: NamespaceScope): ClusterState {
  if (scope.everything) return state;
  const visibleOf = <Item extends object>(items: readonly Item[]): readonly Item[] =>
    keptForScope(items, scope, () => items.filter((item) => isVisible(item, scope)));
  const workloads = visibleOf(state.workloads);
  const visiblePods = (pods: readonly PodRecord[]): PodRecord[] =>
    pods.filter(({ namespace }) => scope.sees(namespace));
  return {
    ...state,
    workloads,
    budgets: visibleOf(state.budgets),
    admission: keptForScope(state.admission, scope, () => ({
      ...state.admission,
      namespaces: new Map([...state.admission.namespaces].filter(([namespace]) => scope.sees(namespace))),
    })),
    get podCount() {
      return workloads.reduce((count, workload) => count + state.podsOf(workload).length, 0);
    },
    workload: (subject) => (scope.sees(subject.namespace) ? state.workload(subject) : undefined),
    podsOn: (nodeName) => visiblePods(state.podsOn(nodeName)),
    podsIn: (namespace) => (scope.sees(namespace) ? state.podsIn(namespace) : []),
    unboundPods: () => visiblePods(state.unboundPods()),
    podsRepellingWidely: () => visiblePods(state.podsRepellingWidely()),
    all: (kind) => visibleOf(state.all(kind)),
    find: (kind, namespace, name) => {
      const record = state.find(kind, namespace, name);
      return record && isVisible(record, scope) ? record : undefined;
    },
  };
}
