import type { Page } from '@taintdeck/contract';
import { compareText } from '@taintdeck/scheduling';
import { isStorable } from '@taintdeck/store';
import { z } from 'zod';
import { DomainError } from '../errors/domain-error';

interface PageRequest {
  readonly limit: number;
  readonly cursor?: string;
}

export function encodeCursor(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString('base64url');
}

export function decodeCursor<Schema extends z.ZodType>(cursor: string, schema: Schema): z.output<Schema> {
  try {
    const position: unknown = JSON.parse(
      Buffer.from(cursor, 'base64url').toString(),
      (_key, value: unknown) => (typeof value === 'string' && !isStorable(value) ? undefined : value),
    );
    return schema.parse(position);
  } catch {
    throw new DomainError('invalid', 'invalid_cursor');
  }
}

export function compareKeys(a: readonly string[], b: readonly string[]): number {
  for (const [index, part] of a.entries()) {
    const other = b[index] ?? '';
    if (part !== other) return part < other ? -1 : 1;
  }
  return 0;
}

/** Pages a list in memory by its sort key, so that items which come or go between pages shift nothing. */
export function pageOf<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => readonly string[],
  { limit, cursor }: PageRequest,
): Page<Item> {
  const after = cursor === undefined ? null : decodeCursor(cursor, z.array(z.string()));
  const rest = items
    .map((item) => ({ item, key: keyOf(item) }))
    .filter(({ key }) => after === null || compareKeys(key, after) > 0)
    .sort((a, b) => compareKeys(a.key, b.key));
  return {
    items: rest.slice(0, limit).map(({ item }) => item),
    nextCursor: rest.length > limit ? encodeCursor(rest[limit - 1]?.key) : null,
  };
}

/** As `pageOf`, by cluster and then by the key, for one list from each cluster. It sorts only those on the page. */
export function pageAcrossClusters<Item extends { readonly cluster: string }>(
  lists: readonly (readonly Item[])[],
  keyOf: (item: Item) => readonly string[],
  request: PageRequest,
): Page<Item> & { readonly total: number } {
  const [from] = request.cursor === undefined ? [] : decodeCursor(request.cursor, z.array(z.string()));
  const clusterOf = (list: readonly Item[]): string => list[0]?.cluster ?? '';
  let candidates: readonly Item[] = [];
  let surelyAhead = 0;
  for (const list of lists.toSorted((a, b) => compareText(clusterOf(a), clusterOf(b)))) {
    if (surelyAhead > request.limit) break;
    if (from !== undefined && clusterOf(list) < from) continue;
    candidates = candidates.concat(list);
    if (clusterOf(list) !== from) surelyAhead += list.length;
  }
  const { items, nextCursor } = pageOf(candidates, (item) => [item.cluster, ...keyOf(item)], request);
  return { items, nextCursor, total: lists.reduce((total, list) => total + list.length, 0) };
}
