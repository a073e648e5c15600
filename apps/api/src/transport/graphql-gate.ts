import { DomainError, httpExchange } from '@taintdeck/platform';
import type { Request, RequestHandler } from 'express';
import { graphqlErrorOf } from './graphql-errors';
import { parseJsonBody, readBodyText } from './input/json-body';
import { queryOf, queryString } from './input/rest-input';
import { refuseUnknownNames, type KnownNames } from './input/unknown-names';
import { problemOf, setRetryAfter } from './problem';
import { parseWithinLimits } from './query-limits';
import { shareOf, type Shares } from './shares/shares';

const members = ['query', 'variables', 'operationName', 'extensions'];

/** Applies the limits over HTTP. Whatever is merely malformed is left for Apollo to explain. */
export function graphqlGate(shares: Shares): RequestHandler {
  return async (request, response, next) => {
    response.set('cache-control', 'no-store');
    try {
      await shares.admit(request, response, 'requests');
      const text = await readBodyText(request, response);
      // Apollo validates before the event loop turns again, and so within this turn.
      await shareOf(response).inTurn(() => {
        request.body = parseJsonBody(text);
        check(request);
        next();
      });
    } catch (error) {
      // A body that cannot be read is no GraphQL request, and gets a problem document.
      if (!(error instanceof DomainError) || error.reason.code === 'invalid_json') throw error;
      const problem = problemOf(error, httpExchange(request, response));
      setRetryAfter(response, problem);
      response.status(problem.status).json({ errors: [graphqlErrorOf(problem)] });
    }
  };
}

function check(request: Request): void {
  const search = queryOf(request);
  const body = objectIn(request.body);
  const isPost = request.method === 'POST';
  const takes = (here: boolean, part: string): KnownNames =>
    here ? { here: members } : { here: [], elsewhere: { part, names: members } };
  refuseUnknownNames(search.keys(), takes(!isPost, 'the body'), queryString);
  refuseUnknownNames(Object.keys(body), takes(isPost, queryString), []);
  try {
    const query = isPost ? body.query : search.get('query');
    const variables: unknown = isPost ? body.variables : parseJsonBody(search.get('variables') ?? '');
    if (typeof query === 'string') parseWithinLimits(query, objectIn(variables));
  } catch (error) {
    if (error instanceof DomainError) throw error;
  }
}

function objectIn(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && !Array.isArray(value) ? { ...value } : {};
}
