import type { Operation } from '@taintdeck/contract';
import { DomainError } from '@taintdeck/platform';
import express, { type NextFunction, type Request, type Response } from 'express';
import { z } from 'zod';
import { fieldsOf, partsOf } from './schema-parts';

export const jsonLimit = { bytes: 2 * 1024 * 1024, label: '2 MiB' };

const parseJson = express.json({ limit: jsonLimit.bytes, type: () => true });

/** The parser's own message quotes the body, which may hold a credential, so it is replaced. */
export function jsonBody(request: Request, response: Response, next: NextFunction): void {
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Express declares this subclass as an interface
  parseJson(request, response, (error?: unknown) =>
    next(error instanceof SyntaxError ? new DomainError('invalid', 'invalid_json') : error),
  );
}

export function readJsonBody(request: Request, response: Response): Promise<unknown> {
  return new Promise((resolve, reject) => {
    jsonBody(request, response, (error?: unknown) =>
      error instanceof Error ? reject(error) : resolve(request.body ?? {}),
    );
  });
}

/** Turns the text of a path and query into the types that the operation declares. An empty value is no value. */
export function restParams(operation: Operation, request: Request): Record<string, unknown> {
  const query = new URL(request.originalUrl, 'http://localhost').searchParams;
  const fields = fieldsOf(operation.params);
  if (fields.has('clusters') && query.getAll('cluster').length > 1) {
    for (const name of query.getAll('cluster')) query.append('clusters', name);
    query.delete('cluster');
  }
  const params: Record<string, unknown> = {};
  for (const [name, field] of fields) {
    const texts = [request.params[name] ?? query.getAll(name)].flat().filter((text) => text !== '');
    const { core } = partsOf(field, 'input');
    if (texts.length === 0) continue;
    if (core instanceof z.ZodArray) params[name] = texts.map((text) => typed(core.element, text));
    else params[name] = texts.length === 1 ? typed(core, texts[0] ?? '') : texts;
  }
  return params;
}

function typed(schema: z.core.$ZodType, text: string): unknown {
  if (schema instanceof z.ZodNumber && Number.isFinite(Number(text))) return Number(text);
  if (schema instanceof z.ZodBoolean && ['true', 'false'].includes(text)) return text === 'true';
  // An offset's `+` arrives as a space when the caller did not encode it.
  return schema instanceof z.ZodISODateTime ? text.replace(/ (?=\d\d:\d\d$)/, '+') : text;
}

/** GraphQL clients send null for what they leave out. It is kept only where null means something. */
export function withoutNulls(schema: z.core.$ZodType, value: unknown): unknown {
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
