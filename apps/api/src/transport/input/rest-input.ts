import { hasBody, pathParamsOf, type Operation } from '@taintdeck/contract';
import type { Call } from '@taintdeck/platform';
import type { Request, RequestHandler } from 'express';
import { z } from 'zod';
import { checkInput } from './check-input';
import { parseJsonBody } from './json-body';
import { fieldsOf, partsOf } from './schema-parts';
import { refuseUnknownNames } from './unknown-names';

type Target = Pick<Request, 'originalUrl' | 'params'>;

/** Many clients send `{}` for no body. */
const emptyBody = z.object({});

export const queryString = 'the query string';

export function restInput(
  operation: Operation,
  request: Target,
  bodyText: string,
): Pick<Call<Operation>, 'params' | 'body'> {
  const inPath = pathParamsOf(operation);
  const inQuery = [...fieldsOf(operation.params).keys()].filter((name) => !inPath.includes(name));
  const inBody = [...fieldsOf(partsOf(operation.body, 'input').core).keys()];
  const query = queryOf(request);
  refuseUnknownNames(
    query.keys(),
    { here: inQuery, elsewhere: { part: 'the body', names: inBody } },
    queryString,
  );
  const body = checkInput(hasBody(operation) ? operation.body : emptyBody, parseJsonBody(bodyText), {
    part: queryString,
    names: inQuery,
  });
  const params = checkInput(operation.params, typedParams(operation, request, query));
  return { params, body: hasBody(operation) ? body : undefined };
}

/** For a route that is no operation of the contract. */
export function takesOnly(...parameters: string[]): RequestHandler {
  return (request, _response, next) => {
    refuseUnknownNames(queryOf(request).keys(), { here: parameters }, queryString);
    next();
  };
}

export function queryOf({ originalUrl }: Pick<Request, 'originalUrl'>): URLSearchParams {
  return new URL(originalUrl, 'http://localhost').searchParams;
}

/** Turns the text of a path and query into the types that the operation declares. An empty value is no value. */
function typedParams(operation: Operation, request: Target, query: URLSearchParams): Record<string, unknown> {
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
