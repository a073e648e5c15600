import type { Shape } from '@taintdeck/contract';
import { isStorable } from '@taintdeck/store';
import { z } from 'zod';
import { DomainError } from '../errors/domain-error';

/** `within` is where the input lies in a larger one. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  within: readonly PropertyKey[] = [],
): Shape<Schema> {
  const result = schema.safeParse(input);
  if (!result.success) {
    const [{ path, message } = { path: [], message: '' }] = result.error.issues;
    throw invalidInput([...within, ...path], message);
  }
  if (!isAllStorable(result.data)) throw new DomainError('invalid', 'invalid_text');
  return result.data as Shape<Schema>;
}

export function invalidInput(at: readonly PropertyKey[] | string, problem: string): DomainError {
  const field = typeof at === 'string' ? at : z.core.toDotPath(at) || 'its top level';
  return new DomainError('invalid', 'invalid_input', { field, problem });
}

function isAllStorable(value: unknown): boolean {
  if (typeof value === 'string') return isStorable(value);
  if (typeof value !== 'object' || value === null) return true;
  return Object.entries(value).every(([key, member]) => isStorable(key) && isAllStorable(member));
}
