import { hasBody, type Operation } from '@taintdeck/contract';
import type { Call } from '@taintdeck/platform';
import { z } from 'zod';
import { checkInput } from './check-input';
import { fieldsOf, partsOf } from './schema-parts';

export function graphqlInput(
  operation: Operation,
  { input, file: _file, ...params }: Record<string, unknown>,
): Pick<Call<Operation>, 'params' | 'body'> {
  return {
    params: checkInput(operation.params, withoutNulls(operation.params, params)),
    body: hasBody(operation)
      ? checkInput(operation.body, withoutNulls(operation.body, input ?? {}))
      : undefined,
  };
}

/** GraphQL clients send null for what they leave out. It is kept only where null means something. */
function withoutNulls(schema: z.core.$ZodType, value: unknown): unknown {
  const { core } = partsOf(schema, 'input');
  if (core instanceof z.ZodArray && Array.isArray(value))
    return value.map((item) => withoutNulls(core.element, item));
  if (!(core instanceof z.ZodObject) || typeof value !== 'object' || value === null) return value;
  const fields = fieldsOf(core);
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, member]: [string, unknown]) => {
      const field = fields.get(name) ?? z.unknown();
      return member === null && !partsOf(field, 'input').nullable
        ? []
        : [[name, withoutNulls(field, member)]];
    }),
  );
}
