import { DomainError } from '@taintdeck/platform';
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

const batch = 2000;

/** It names the newest and oldest changes. Times alone would not do: a whole list of nodes can share one. */
export function foldIdOf(fold: Fold, { key }: Likeness): string {
  return [key, fold.length, ...[fold[0], ...fold.slice(-1)].map(cursorAfter)].join('.');
}

/** Newest first. A later attribution or eviction can take a change out of its fold, so all of them are counted. */
export async function findMembers(
  client: Transaction,
  search: Search,
  foldId: string,
  paging: Paging,
): Promise<FoundChange[]> {
  const [key, count, newest = '', oldest = ''] = foldId.split('.');
  const members: FoundChange[] = [];
  for (let cursor: string | undefined; ;) {
    const found = await findChanges(client, search, { limit: batch, cursor }, [between(newest, oldest)]);
    const likenesses = await readLikenesses(client, search.clusters, found);
    members.push(...found.filter(({ id }) => likenesses.get(id)?.key === key));
    const last = found[batch - 1];
    if (!last) break;
    cursor = cursorAfter(last);
  }
  const start =
    paging.cursor === undefined
      ? 0
      : members.findIndex((member) => cursorAfter(member) === paging.cursor) + 1;
  if (members.length !== Number(count) || (paging.cursor !== undefined && start === 0))
    throw new DomainError('conflict', 'fold_changed');
  return members.slice(start, start + paging.limit);
}
