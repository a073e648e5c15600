import type { Operation } from '@taintdeck/contract';
import { z } from 'zod';

const compiled = new WeakMap<z.ZodType, z.ZodType>();

/** Checks a reply, and drops whatever its shape does not name. */
export function shapeReply(operation: Operation, reply: unknown): unknown {
  return shaped(operation.output, reply);
}

/** Each shape is compiled at its first use. */
export function shaped(schema: z.ZodType, value: unknown): unknown {
  const shape = compiled.get(schema) ?? z.compile(schema);
  compiled.set(schema, shape);
  return shape.parse(value);
}
