import { randomUUID } from 'node:crypto';
import { log } from '@taintdeck/platform';
import type { NextFunction, Request, Response } from 'express';

export const requestIdHeader = 'x-request-id';

/** Gives each request an id, or keeps a proxy's. The query is not logged, because it can hold a sign-in code. */
export function requestLog(request: Request, response: Response, next: NextFunction): void {
  const given = request.get(requestIdHeader) ?? '';
  const requestId = /^[\w.-]{8,100}$/.test(given) ? given : randomUUID();
  const { method, path } = request;
  const started = performance.now();
  response.set(requestIdHeader, requestId).once('close', () => {
    const entry = {
      requestId,
      method,
      path,
      status: response.statusCode,
      ms: Math.round(performance.now() - started),
    };
    if (method === 'GET' || method === 'HEAD') log.debug(entry, 'request');
    else log.info(entry, 'request');
  });
  next();
}
