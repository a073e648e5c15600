import { z } from 'zod';

// zod probes for `new Function`, which the web app's content security policy would report.
if ('document' in globalThis) z.config({ jitless: true });

type DeepReadonly<T> = T extends object ? { readonly [Key in keyof T]: DeepReadonly<T[Key]> } : T;

/** A value as it has passed its schema: what a client receives, or what a service is given. */
export type Shape<Schema extends z.ZodType> = DeepReadonly<z.output<Schema>>;

/** A value before its schema: defaults may be missing, and reasons have no message yet. */
export type Draft<Schema extends z.ZodType> = DeepReadonly<z.input<Schema>>;

/** Gives an object its type name in GraphQL and OpenAPI. */
export function named<Schema extends z.ZodType>(id: string, schema: Schema, description?: string): Schema {
  return schema.meta(description === undefined ? { id } : { id, description });
}

/** Postgres has no year 0, and reads no year of five digits in this form. */
export const instant = z.iso
  .datetime({
    offset: true,
    abort: true,
    error: 'Write an instant with its zone, such as 2027-01-31T22:00:00Z',
  })
  .refine((text) => {
    const year = new Date(text).getUTCFullYear();
    return year >= 1 && year <= 9999;
  }, 'The year must be from 1 to 9999 in UTC');

export const maxPageSize = 1000;

export const pageParams = {
  limit: z.int().min(1).max(maxPageSize).default(100),
  cursor: z.string().max(2000).optional().describe('The `nextCursor` of the previous page.'),
};

export const clusterFilter = {
  cluster: z.string().optional().describe('One cluster. Without it or `clusters`, all that you may see.'),
  clusters: z.array(z.string()).max(1000).optional().describe('Several clusters.'),
};

export const atParam = { at: instant.optional().describe('A past instant to show instead of the present.') };

/** Of a stored thing that a request can replace. */
export const versionField = {
  resourceVersion: z.string().describe('Changes when what can be edited does. Send it back with a change.'),
};

export const versionParam = {
  resourceVersion: z
    .string()
    .max(100)
    .optional()
    .describe('As you read it. If it has changed since, nothing is saved and the answer is 409.'),
};

/** The `details` of that 409. */
export interface Conflict<Editable> {
  readonly resourceVersion: string;
  readonly current: Editable;
}

export interface Page<Item> {
  readonly items: readonly Item[];
  readonly nextCursor: string | null;
}

export function pageFields<Item extends z.ZodType>(
  item: Item,
): { items: z.ZodArray<Item>; nextCursor: z.ZodNullable<z.ZodString> } {
  return { items: z.array(item), nextCursor: z.string().nullable() };
}

export const done = named('Done', z.object({ done: z.boolean() }));
