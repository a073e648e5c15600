import { STATUS_CODES } from 'node:http';
import { HttpException } from '@nestjs/common';
import { renderReason, type Problem } from '@taintdeck/contract';
import { DomainError, log, type Exchange, type FaultKind } from '@taintdeck/platform';
import { InvalidInput, type Reason } from '@taintdeck/scheduling';
import { isDatabaseOutage } from '@taintdeck/store';
import type { Response } from 'express';
import { jsonLimit } from './input/json-body';
import { requestIdHeader } from './request-log';

const statuses: Record<FaultKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  'too-large': 413,
  'too-often': 429,
  unavailable: 503,
};

/** An unforeseen error goes to the log, and the caller learns only where to find it. */
export function problemOf(error: unknown, exchange: Exchange): Problem {
  const known = domainErrorOf(error, exchange);
  if (known) return problem(statuses[known.kind], known.reason, known.details);
  const requestId = String(exchange.response?.getHeader(requestIdHeader) ?? 'websocket');
  log.error({ err: error, requestId }, 'request failed');
  return problem(500, { code: 'internal_error', params: { requestId } });
}

export function setRetryAfter(response: Response, { status, params }: Problem): void {
  if (status === 429) response.set('retry-after', String(params.seconds ?? 1));
}

function problem(status: number, { code, params }: Reason, details?: unknown): Problem {
  const title = STATUS_CODES[status] ?? 'Error';
  return {
    type: 'about:blank',
    title,
    status,
    code,
    params,
    detail: renderReason({ code, params }),
    details,
  };
}

function domainErrorOf(error: unknown, { request }: Exchange): DomainError | null {
  if (error instanceof DomainError) return error;
  if (error instanceof InvalidInput) return new DomainError('invalid', error.reason);
  const status =
    error instanceof HttpException ? error.getStatus() : (error as { statusCode?: unknown }).statusCode;
  if (status === 404) {
    const [path = ''] = request.url.split('?');
    return new DomainError('not-found', 'route_not_found', { method: request.method, path });
  }
  if (status === 413) return new DomainError('too-large', 'body_too_large', { limit: jsonLimit.label });
  if (typeof status === 'number' && status >= 400 && status < 500)
    return new DomainError('invalid', 'invalid_request');
  return isDatabaseOutage(error) ? new DomainError('unavailable', 'database_unavailable') : null;
}
