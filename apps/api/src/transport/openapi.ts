import { apiPrefix, hasBody, pathParamsOf, type Operation } from '@taintdeck/contract';
import { z } from 'zod';
import { fieldsOf, metaOf, partsOf, type Direction } from './input/schema-parts';

type Json = Record<string, unknown>;

const problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string(),
    params: z.record(z.string(), z.unknown()),
    detail: z.string(),
    details: z.unknown().optional(),
  })
  .meta({ id: 'Problem', description: 'RFC 9457, with a stable `code`.' });

export function openApiOf(operations: readonly Operation[], version: string): Json {
  const schemas: Json = {};

  /** One shape differs as input and output where it has defaults, so inputs get their own names. */
  function schemaOf(schema: z.core.$ZodType, io: Direction): unknown {
    const componentName = (id: string): string =>
      io === 'input' && !id.endsWith('Input') ? `${id}Input` : id;
    const converted = JSON.parse(
      JSON.stringify(z.toJSONSchema(z.object({ schema }), { io })),
      (key, value: unknown) => {
        if (key === '$ref')
          return `#/components/schemas/${componentName(String(value).replace('#/$defs/', ''))}`;
        // Replies may gain fields, so a client must not refuse ones that it does not know.
        if (key === 'additionalProperties' && value === false && io === 'output') return undefined;
        return typeof value === 'number' && Math.abs(value) === Number.MAX_SAFE_INTEGER ? undefined : value;
      },
    ) as { properties: Json; $defs?: Record<string, Json> };
    for (const [id, { id: _id, ...definition }] of Object.entries(converted.$defs ?? {})) {
      schemas[componentName(id)] = definition;
    }
    return converted.properties.schema;
  }

  function requestBodyOf(operation: Operation): Json | undefined {
    if (operation.transfer === 'upload') {
      return { required: true, content: { 'application/yaml': {}, 'application/json': {} } };
    }
    if (!hasBody(operation)) return undefined;
    const content = { 'application/json': { schema: schemaOf(operation.body, 'input') } };
    return { required: !operation.body.safeParse({}).success, content };
  }

  function describe(operation: Operation): Json {
    const mediaType = {
      json: 'application/json',
      upload: 'application/json',
      download: '*/*',
      stream: 'text/event-stream',
    };
    return {
      operationId: operation.name,
      summary: operation.summary,
      tags: [operation.path.split('/')[1]],
      'x-access': operation.access,
      security: operation.access === 'public' ? [] : undefined,
      parameters: [...fieldsOf(operation.params)].map(([name, field]) => ({
        name,
        in: pathParamsOf(operation).includes(name) ? 'path' : 'query',
        required: !partsOf(field, 'input').optional,
        description: metaOf(field).description,
        schema: schemaOf(field, 'input'),
      })),
      requestBody: requestBodyOf(operation),
      responses: {
        [operation.status]: {
          description: 'Done.',
          content: { [mediaType[operation.transfer]]: { schema: schemaOf(operation.output, 'output') } },
        },
        default: {
          description: 'Refused or failed.',
          content: { 'application/problem+json': { schema: schemaOf(problem, 'output') } },
        },
      },
    };
  }

  const paths: Record<string, Json> = {};
  for (const operation of operations) {
    (paths[`${apiPrefix}${operation.path}`] ??= {})[operation.method.toLowerCase()] = describe(operation);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Taintdeck', version, license: { name: 'Apache-2.0', identifier: 'Apache-2.0' } },
    security: [{ token: [] }],
    paths,
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } }, schemas },
  };
}
