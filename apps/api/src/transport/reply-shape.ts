import type { Operation } from '@taintdeck/contract';
import { z } from 'zod';

const compiled = new WeakMap<Operation, z.ZodType>();

/** Checks a reply, and drops whatever its shape does not name. Each shape is compiled at its first use. */
export function shapeReply(operation: Operation, reply: unknown): unknown {
  const shape = compiled.get(operation) ?? z.compile(operation.output);
  compiled.set(operation, shape);
  return shape.parse(reply);
}
