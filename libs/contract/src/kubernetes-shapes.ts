import { z } from 'zod';
import { renderReason } from './messages/render-reason';
import { named, type Shape } from './shape';

export const labels = z.record(z.string(), z.string());

export const taint = named(
  'Taint',
  z.object({ key: z.string(), value: z.string().optional(), effect: z.string() }),
);

const tolerationFields = {
  key: z.string().optional(),
  operator: z.string().optional(),
  value: z.string().optional(),
  effect: z.string().optional(),
};

export const toleration = named(
  'Toleration',
  z.object({ ...tolerationFields, tolerationSeconds: z.number().optional() }),
);

/** `z.int()` ends at 2^53, and would refuse a list that was read from a cluster and sent back. */
const int64 = z
  .number()
  .refine(
    (value) => Number.isInteger(value) && Math.abs(value) <= 2 ** 63,
    'must be a whole number of 64 bits',
  )
  .meta({ type: 'integer' });

export const tolerationInput = named(
  'TolerationInput',
  z.strictObject({ ...tolerationFields, tolerationSeconds: int64.optional() }),
);

export const subject = named(
  'Subject',
  z.object({ kind: z.string(), namespace: z.string().nullable(), name: z.string() }),
);

export const reasonFields = {
  code: z.string(),
  params: z.record(z.string(), z.union([z.string(), z.number()])),
};

/** Services return a bare code with parameters; the English sentence is added on the way out. */
export const reason = z
  .object(reasonFields)
  .transform((bare) => ({ ...bare, message: renderReason(bare) }))
  .pipe(
    named(
      'Reason',
      z.object({ ...reasonFields, message: z.string() }),
      'A stable code with parameters. `message` is its English rendering, and may change.',
    ),
  );

export type RenderedReason = Shape<typeof reason>;
