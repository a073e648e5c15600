import type { ArgumentsHost } from '@nestjs/common';
import type { BodyOf, DraftOf, Operation, ParamsOf } from '@taintdeck/contract';
import { kept } from '@taintdeck/scheduling/kept';
import type { Request, Response } from 'express';
import type { Actor } from './actor';

/** One HTTP request, or one operation on a WebSocket. */
export interface Exchange {
  readonly request: Request;
  /** Null on a WebSocket. */
  readonly response: Response | null;
  /** The Authorization header, or the connection parameter of that name. */
  readonly authorization: string | undefined;
  /** Runs work within the caller's share, once the transport has found that. */
  inTurn?: <Result>(work: () => Promise<Result>) => Promise<Result>;
  /** Set by the access guard. */
  caller?: Caller;
}

export interface Caller {
  readonly actor: Actor;
  /** Whether the same credentials still give the same rights. Streams end when they do not. */
  unchanged(): Promise<boolean>;
}

export interface Call<Op extends Operation> {
  readonly actor: Actor;
  readonly params: ParamsOf<Op>;
  readonly body: BodyOf<Op>;
  /** The body of an `upload` operation. */
  readonly file: AsyncIterable<Uint8Array>;
  /** Aborted when the caller has gone. */
  readonly signal: AbortSignal;
  readonly exchange: Exchange;
}

export interface Download {
  readonly filename: string;
  readonly contentType: string;
  readonly chunks: AsyncIterable<string> | Iterable<string>;
}

export type Reply<Op extends Operation> = Op['transfer'] extends 'download'
  ? Download
  : Op['transfer'] extends 'stream'
    ? AsyncIterable<readonly DraftOf<Op>[]>
    : DraftOf<Op>;

const exchanges = new WeakMap<Request, Exchange>();

export function httpExchange(request: Request, response: Response): Exchange {
  const { authorization } = request.headers;
  return kept(exchanges, request, () => ({ request, response, authorization }));
}

export function exchangeOf(host: ArgumentsHost): Exchange {
  return host.getType() === 'http'
    ? httpExchange(host.getArgByIndex(0), host.getArgByIndex(1))
    : host.getArgByIndex<{ exchange: Exchange }>(2).exchange;
}

export function callerOf({ caller }: Exchange): Caller {
  if (!caller) throw new Error('A handler was reached without passing the access guard.');
  return caller;
}
