import type { Transaction } from '@taintdeck/store';
import {
  between,
  cursorAfter,
  findChanges,
  type FoundChange,
  type Paging,
  type Search,
} from './change-search';
import type { Fold } from './folding';
import { readLikenesses, type Likeness } from './likeness';

const batch = 500;

/** It names the newest and oldest changes. Times alone would not do: a whole list of nodes can share one. */
export function foldIdOf(fold: Fold, { key }: Likeness): string {
  return [key, ...[fold[0], ...fold.slice(-1)].map(cursorAfter)].join('.');
}

/** Newest first. */
export async function findMembers(
  client: Transaction,
  search: Search,
  foldId: string,
  paging: Paging,
): Promise<FoundChange[]> {
  const [key, newest = '', oldest = ''] = foldId.split('.');
  const members: FoundChange[] = [];
  for (let { cursor } = paging; members.length < paging.limit;) {
    const found = await findChanges(client, search, { limit: batch, cursor }, [between(newest, oldest)]);
    const likenesses = await readLikenesses(client, search.clusters, found);
    members.push(...found.filter(({ id }) => likenesses.get(id)?.key === key));
    const last = found[batch - 1];
    if (!last) break;
    cursor = cursorAfter(last);
  }
  return members.slice(0, paging.limit);
}
