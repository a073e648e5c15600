import { z } from 'zod';

export type Direction = 'input' | 'output';

export interface SchemaParts {
  /** What is left without optional, nullable, default and transform around it. */
  readonly core: z.core.$ZodType;
  readonly nullable: boolean;
  readonly optional: boolean;
}

export function partsOf(schema: z.core.$ZodType, direction: Direction): SchemaParts {
  if (schema instanceof z.ZodOptional) return { ...partsOf(schema.unwrap(), direction), optional: true };
  if (schema instanceof z.ZodNullable) return { ...partsOf(schema.unwrap(), direction), nullable: true };
  if (schema instanceof z.ZodDefault)
    return { ...partsOf(schema.unwrap(), direction), optional: direction === 'input' };
  if (schema instanceof z.ZodPipe) return partsOf(direction === 'input' ? schema.in : schema.out, direction);
  const anything = schema instanceof z.ZodUnknown;
  return { core: schema, nullable: anything, optional: anything };
}

export function fieldsOf(schema: z.core.$ZodType): Map<string, z.core.$ZodType> {
  return new Map(schema instanceof z.ZodObject ? Object.entries<z.core.$ZodType>(schema.shape) : []);
}

export function metaOf(schema: z.core.$ZodType): z.core.GlobalMeta {
  return z.globalRegistry.get(schema) ?? {};
}
