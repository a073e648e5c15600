import { DomainError, httpExchange } from '@taintdeck/platform';
import type { NextFunction, Request, Response } from 'express';
import { graphqlErrorOf } from './graphql-errors';
import { problemOf } from './problem';
import { parseWithinLimits } from './query-limits';

/** Applies the query limits over HTTP. Whatever is merely malformed is left for Apollo to explain. */
export function graphqlGate(request: Request, response: Response, next: NextFunction): void {
  response.set('cache-control', 'no-store');
  try {
    const { query, variables } = requestedIn(request);
    if (typeof query === 'string') parseWithinLimits(query, variables ?? {});
  } catch (error) {
    if (error instanceof DomainError) {
      const problem = problemOf(error, httpExchange(request, response));
      response.status(problem.status).json({ errors: [graphqlErrorOf(problem)] });
      return;
    }
  }
  next();
}

interface Requested {
  readonly query?: unknown;
  readonly variables?: Record<string, unknown> | null;
}

function requestedIn(request: Request): Requested {
  if (request.method === 'POST') return request.body as Requested;
  const search = new URL(request.originalUrl, 'http://localhost').searchParams;
  return {
    query: search.get('query'),
    variables: JSON.parse(search.get('variables') || '{}') as Requested['variables'],
  };
}
