import type { Sight } from '@taintdeck/access';
import { poolKinds, type Admission, type ClusterState, type PodRecord } from '@taintdeck/scheduling';

const filtered = new WeakMap<object, Map<string, readonly unknown[]>>();

function isVisible(item: object, sight: Sight): boolean {
  const { kind, name, namespace, claim } = item as Partial<Record<'kind' | 'name' | 'namespace', string>> & {
    claim?: string | null;
  };
  if (kind === 'Namespace') return sight.sees(name ?? '');
  // A volume names the claim that holds it.
  if (kind === 'PersistentVolume') return !claim || sight.sees(claim.slice(0, claim.indexOf('/')));
  // A machine group is shown as its nodes are, wherever its definition is kept.
  return namespace === undefined || poolKinds.some((each) => each === kind) || sight.sees(namespace);
}

const admissions = new WeakMap<Admission, Map<string, Admission>>();

function visibleAdmission(admission: Admission, sight: Sight): Admission {
  const key = JSON.stringify(sight.patternLists);
  const bySight = admissions.get(admission) ?? new Map<string, Admission>();
  admissions.set(admission, bySight);
  const visible = bySight.get(key) ?? {
    ...admission,
    namespaces: new Map([...admission.namespaces].filter(([namespace]) => sight.sees(namespace))),
  };
  bySight.set(key, visible);
  return visible;
}

/** The same list for the same input, because the engine caches its work against a list's identity. */
function visibleOf<Item extends object>(items: readonly Item[], sight: Sight): readonly Item[] {
  const key = JSON.stringify(sight.patternLists);
  const bySight = filtered.get(items) ?? new Map<string, readonly unknown[]>();
  filtered.set(items, bySight);
  if (!bySight.has(key))
    bySight.set(
      key,
      items.filter((item) => isVisible(item, sight)),
    );
  return bySight.get(key) as readonly Item[];
}

/** The state without the namespaces that are out of sight. */
export function visibleState(state: ClusterState, sight: Sight): ClusterState {
  if (sight.everything) return state;
  const workloads = visibleOf(state.workloads, sight);
  const inSight = (pods: readonly PodRecord[]): PodRecord[] =>
    pods.filter(({ namespace }) => sight.sees(namespace));
  return {
    ...state,
    workloads,
    budgets: visibleOf(state.budgets, sight),
    admission: visibleAdmission(state.admission, sight),
    get podCount() {
      return workloads.reduce((count, workload) => count + state.podsOf(workload).length, 0);
    },
    workload: (subject) => (sight.sees(subject.namespace) ? state.workload(subject) : undefined),
    podsOn: (nodeName) => inSight(state.podsOn(nodeName)),
    podsIn: (namespace) => (sight.sees(namespace) ? state.podsIn(namespace) : []),
    unboundPods: () => inSight(state.unboundPods()),
    podsRepellingWidely: () => inSight(state.podsRepellingWidely()),
    all: (kind) => visibleOf(state.all(kind), sight),
    find: (kind, namespace, name) => {
      const record = state.find(kind, namespace, name);
      return record && isVisible(record, sight) ? record : undefined;
    },
  };
}
