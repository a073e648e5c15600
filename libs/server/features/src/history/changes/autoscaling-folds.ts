import type { HistoryEntry } from '@taintdeck/contract';
import type { Transaction } from '@taintdeck/store';
import {
  between,
  cursorAfter,
  findChanges,
  type FoundChange,
  type Paging,
  type Search,
} from './change-search';
import { readRoutines } from './read-routines';

const batch = 500;

export function samplesIn({ clusters }: Search): Set<string> {
  return new Set(clusters.filter(({ source }) => source === 'sample').map(({ id }) => id));
}

/** Its id names its newest and oldest changes. Times alone would not do: a whole list of nodes can share one. */
export function autoscalingOf(fold: readonly FoundChange[], sample: boolean): HistoryEntry['autoscaling'] {
  const count = (...types: string[]): number => fold.filter(({ type }) => types.includes(type)).length;
  return {
    id: [sample ? 'sample' : 'real', ...[...fold.slice(0, 1), ...fold.slice(-1)].map(cursorAfter)].join('.'),
    joined: count('node-added', 'node-recreated'),
    left: count('node-removed'),
  };
}

/** The changes of one fold, newest first. */
export async function findAutoscaling(
  client: Transaction,
  search: Search,
  id: string,
  paging: Paging,
): Promise<FoundChange[]> {
  const [kind, newest = '', oldest = ''] = id.split('.');
  const samples = samplesIn(search);
  const clusters = search.clusters.filter((cluster) => samples.has(cluster.id) === (kind === 'sample'));
  const members: FoundChange[] = [];
  for (let { cursor } = paging; members.length < paging.limit;) {
    const found = await findChanges(client, { ...search, clusters }, { limit: batch, cursor }, [
      between(newest, oldest),
    ]);
    const routines = await readRoutines(client, search.clusters, found);
    members.push(...found.filter((change) => routines.get(change.id) === 'autoscaling'));
    const last = found[batch - 1];
    if (!last) break;
    cursor = cursorAfter(last);
  }
  return members.slice(0, paging.limit);
}
