import type { ClusterState, PlacementSpec } from '../model';

export type Selectors = Pick<PlacementSpec, 'nodeSelector' | 'requiredAffinity'>;

export function selectorsOf({ nodeSelector, requiredAffinity }: Selectors): Selectors {
  return { nodeSelector, requiredAffinity };
}

export function selectorKeys({ nodeSelector = {}, requiredAffinity }: Partial<Selectors>): string[] {
  const requirements = requiredAffinity?.flatMap(({ matchExpressions = [] }) => matchExpressions) ?? [];
  return [...Object.keys(nodeSelector), ...requirements.map(({ key }) => key)];
}

/** Relabelling a fleet asks once for every node, and each answer reads every workload. */
const keysByWorkloads = new WeakMap<ClusterState['workloads'], ReadonlySet<string>>();

/** The keys of the node labels that decide where some workload may run. */
export function labelKeysRead({
  workloads,
  runtimeClasses,
}: Pick<ClusterState, 'workloads' | 'runtimeClasses'>): Set<string> {
  const keys = keysByWorkloads.get(workloads) ?? keysReadBy(workloads);
  keysByWorkloads.set(workloads, keys);
  return new Set([...runtimeClasses.flatMap(selectorKeys), ...keys]);
}

function keysReadBy(workloads: ClusterState['workloads']): Set<string> {
  const keys = new Set<string>();
  for (const { spec, injected = {}, siblings = [] } of workloads) {
    const { spread = [], podAffinity = [], podAntiAffinity = [] } = spec.constraints ?? {};
    for (const key of [spec, injected, ...siblings].flatMap(selectorKeys)) keys.add(key);
    for (const { topologyKey } of [...spread, ...podAffinity, ...podAntiAffinity]) keys.add(topologyKey);
  }
  return keys;
}
