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
    if (part !== other) return compareText(part, other);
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
