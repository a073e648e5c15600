import type { NamespaceScope } from '@taintdeck/access';
import { poolKinds, type Admission, type ClusterState, type PodRecord } from '@taintdeck/scheduling';

const filtered = new WeakMap<object, Map<string, readonly unknown[]>>();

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

const admissions = new WeakMap<Admission, Map<string, Admission>>();

function visibleAdmission(admission: Admission, scope: NamespaceScope): Admission {
  const key = JSON.stringify(scope.patternLists);
  const byScope = admissions.get(admission) ?? new Map<string, Admission>();
  admissions.set(admission, byScope);
  const visible = byScope.get(key) ?? {
    ...admission,
    namespaces: new Map([...admission.namespaces].filter(([namespace]) => scope.sees(namespace))),
  };
  byScope.set(key, visible);
  return visible;
}

/** The same list for the same input, because the engine caches its work against a list's identity. */
function visibleOf<Item extends object>(items: readonly Item[], scope: NamespaceScope): readonly Item[] {
  const key = JSON.stringify(scope.patternLists);
  const byScope = filtered.get(items) ?? new Map<string, readonly unknown[]>();
  filtered.set(items, byScope);
  if (!byScope.has(key))
    byScope.set(
      key,
      items.filter((item) => isVisible(item, scope)),
    );
  return byScope.get(key) as readonly Item[];
}

/** The state without the namespaces that are outside the scope. */
export function visibleState(state: ClusterState, scope: NamespaceScope): ClusterState {
  if (scope.everything) return state;
  const workloads = visibleOf(state.workloads, scope);
  const visiblePods = (pods: readonly PodRecord[]): PodRecord[] =>
    pods.filter(({ namespace }) => scope.sees(namespace));
  return {
    ...state,
    workloads,
    budgets: visibleOf(state.budgets, scope),
    admission: visibleAdmission(state.admission, scope),
    get podCount() {
      return workloads.reduce((count, workload) => count + state.podsOf(workload).length, 0);
    },
    workload: (subject) => (scope.sees(subject.namespace) ? state.workload(subject) : undefined),
    podsOn: (nodeName) => visiblePods(state.podsOn(nodeName)),
    podsIn: (namespace) => (scope.sees(namespace) ? state.podsIn(namespace) : []),
    unboundPods: () => visiblePods(state.unboundPods()),
    podsRepellingWidely: () => visiblePods(state.podsRepellingWidely()),
    all: (kind) => visibleOf(state.all(kind), scope),
    find: (kind, namespace, name) => {
      const record = state.find(kind, namespace, name);
      return record && isVisible(record, scope) ? record : undefined;
    },
  };
}
