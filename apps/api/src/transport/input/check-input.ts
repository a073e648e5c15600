import type { Shape } from '@taintdeck/contract';
import { parseInput } from '@taintdeck/platform';
import { z } from 'zod';
import { fieldsOf, partsOf } from './schema-parts';
import { refuseUnknownNames, type KnownNames } from './unknown-names';

/** Refuses an unknown field at any depth, and stops at the first fault, where zod would describe them all. */
export function checkInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  elsewhere?: KnownNames['elsewhere'],
): Shape<Schema> {
  checkMembers(schema, input, [], elsewhere);
  return parseInput(schema, input);
}

function checkMembers(
  schema: z.core.$ZodType,
  value: unknown,
  path: readonly PropertyKey[],
  elsewhere?: KnownNames['elsewhere'],
): void {
  const { core } = partsOf(schema, 'input');
  const checkItem = (itemSchema: z.core.$ZodType, item: unknown, key: PropertyKey): void => {
    checkMembers(itemSchema, item, [...path, key]);
    if (!z.validate(itemSchema, item)) parseInput(itemSchema as z.ZodType, item, [...path, key]);
  };
  if (Array.isArray(value)) {
    if (core instanceof z.ZodArray) value.forEach((item, index) => checkItem(core.element, item, index));
  } else if (typeof value === 'object' && value !== null) {
    const members = new Map<string, unknown>(Object.entries(value));
    if (core instanceof z.ZodRecord) members.forEach((item, key) => checkItem(core.valueType, item, key));
    if (!(core instanceof z.ZodObject)) return;
    const fields = fieldsOf(core);
    refuseUnknownNames(members.keys(), { here: [...fields.keys()], elsewhere }, path);
    for (const [name, field] of fields) checkMembers(field, members.get(name), [...path, name]);
  }
}
