import type { Shape } from '@taintdeck/contract';
import { isStorable } from '@taintdeck/store';
import { z } from 'zod';
import { DomainError } from '../errors/domain-error';

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): Shape<Schema> {
  const result = schema.safeParse(input);
  if (!result.success) {
    const [{ path, message } = { path: [], message: '' }] = result.error.issues;
    throw new DomainError('invalid', 'invalid_input', {
      field: z.core.toDotPath(path) || 'its top level',
      problem: message,
    });
  }
  if (!isAllStorable(result.data)) throw new DomainError('invalid', 'invalid_text');
  return result.data as Shape<Schema>;
}

function isAllStorable(value: unknown): boolean {
  if (typeof value === 'string') return isStorable(value);
  if (typeof value !== 'object' || value === null) return true;
  return Object.entries(value).every(([key, member]) => isStorable(key) && isAllStorable(member));
}
