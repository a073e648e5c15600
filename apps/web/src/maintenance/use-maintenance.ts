import { listMaintenance, type Maintenance } from '@taintdeck/contract';
import { useOperation } from '../api/use-operation';
import { useScope } from '../navigation/use-scope';

interface Work {
  readonly items: readonly Maintenance[];
  readonly error: Error | null;
}

/** What is scheduled or under way, in one cluster or else in those that the header has chosen. The past has none. */
export function useMaintenance(cluster?: string): Work {
  const { clusters, at } = useScope();
  const enabled = at === undefined;
  const { data, error } = useOperation(
    listMaintenance,
    { clusters: cluster === undefined ? clusters : [cluster] },
    { topics: ['plans'], enabled },
  );
  return enabled ? { items: data?.items ?? [], error } : { items: [], error: null };
}

export interface NodeWork extends Maintenance {
  readonly phase: string | null;
}

export function workOn(items: readonly Maintenance[], cluster: string, node: string): NodeWork[] {
  return items.flatMap((work) => {
    const own = work.cluster === cluster && work.nodes.find(({ name }) => name === node);
    return own ? { ...work, phase: own.phase } : [];
  });
}
