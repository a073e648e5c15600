import type { Operation } from '@taintdeck/contract';
import { z } from 'zod';
import { shaped, shapeReply } from './reply-shape';

const written = new WeakMap<object, { readonly schema: z.ZodType; readonly text: string } | null>();
const noItems = '{"items":[]';

/** Marks an item of a list that never changes and will be sent again, so that it is checked and written once. */
export function reusable<Item extends object>(item: Item): Item {
  written.set(item, null);
  return item;
}

/** The reply as JSON, in the operation's shape. */
export function replyText(operation: Operation, reply: unknown): string {
  const schema = itemSchemaOf(operation);
  const items = schema && (reply as { readonly items: readonly object[] }).items;
  if (!schema || !items?.some((item) => written.has(item)))
    return JSON.stringify(shapeReply(operation, reply));
  const rest = JSON.stringify(shapeReply(operation, Object.assign({}, reply, { items: [] })));
  if (!rest.startsWith(noItems)) return JSON.stringify(shapeReply(operation, reply));
  return `{"items":[${items.map((item) => itemText(schema, item)).join()}]${rest.slice(noItems.length)}`;
}

function itemSchemaOf({ output }: Operation): z.ZodType | null {
  const items: unknown = output instanceof z.ZodObject && output.shape.items;
  return items instanceof z.ZodArray ? (items.element as z.ZodType) : null;
}

function itemText(schema: z.ZodType, item: object): string {
  const last = written.get(item);
  if (last?.schema === schema) return last.text;
  const text = JSON.stringify(shaped(schema, item));
  if (last !== undefined) written.set(item, { schema, text });
  return text;
}
