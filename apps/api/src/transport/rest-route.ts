import { once } from 'node:events';
import { Req, RequestMapping, RequestMethod, Res } from '@nestjs/common';
import { apiPrefix, hasBody, type Operation } from '@taintdeck/contract';
import type { Request, Response } from 'express';
import { callerOf, httpExchange, type Caller, type Download } from './call';
import { DomainError } from './domain-error';
import type { Endpoint, Invoke } from './handles';
import { parseInput, readJsonBody, restParams } from './read-input';
import { shapeReply } from './reply-shape';
import { chunksWhileAllowed, whileAllowed } from './while-allowed';

const heartbeatMs = 15_000;
const stalledReaderMs = 30_000;
/** Without a reason, every request would end by making an exception with a stack trace. */
const callerGone = new Error('The caller has gone.');

export function restRoute(operation: Operation, invoke: Invoke): Endpoint {
  async function method(this: object, request: Request, response: Response): Promise<void> {
    const exchange = httpExchange(request, response);
    const caller = callerOf(exchange);
    const ended = new AbortController();
    response.set('cache-control', 'no-store').once('close', () => ended.abort(callerGone));
    const reply = await invoke(this, {
      actor: caller.actor,
      params: parseInput(operation.params, restParams(operation, request)),
      body: hasBody(operation)
        ? parseInput(operation.body, await readJsonBody(request, response))
        : undefined,
      // A reader that gives up early must leave the socket open for the error reply.
      file: { [Symbol.asyncIterator]: () => request.iterator({ destroyOnReturn: false }) },
      signal: ended.signal,
      exchange,
    });
    if (operation.transfer === 'download') await sendFile(response, reply as Download, caller, ended.signal);
    else if (operation.transfer === 'stream') {
      await sendEvents(
        response,
        whileAllowed(operation, reply as AsyncIterable<unknown>, caller, ended),
        ended.signal,
      );
    } else {
      // Not `json()`, which would hash a reply that is never cached for an ETag.
      const text = JSON.stringify(shapeReply(operation, reply));
      response.status(operation.status).type('json').end(text);
    }
  }
  return {
    method,
    decorators: [RequestMapping({ path: routeOf(operation), method: RequestMethod[operation.method] })],
    parameters: [Req(), Res()],
  };
}

export function routeOf({ path }: Operation): string {
  return `${apiPrefix}${path.replace(/\{(\w+)\}/g, ':$1')}`;
}

async function sendFile(
  response: Response,
  file: Download,
  caller: Caller,
  signal: AbortSignal,
): Promise<void> {
  response.attachment(file.filename).type(file.contentType);
  for await (const chunk of chunksWhileAllowed(file, caller)) {
    if (!(await write(response, chunk, signal))) return;
  }
  response.end();
}

async function sendEvents(
  response: Response,
  events: AsyncIterable<unknown>,
  signal: AbortSignal,
): Promise<void> {
  response.set({
    'content-type': 'text/event-stream',
    'cache-control': 'no-store, no-transform',
    'x-accel-buffering': 'no',
  });
  response.flushHeaders();
  const heartbeat = setInterval(() => response.write(':\n\n'), heartbeatMs);
  try {
    for await (const event of events) {
      if (!(await write(response, `data: ${JSON.stringify(event)}\n\n`, signal))) return;
    }
    response.end();
  } catch (error) {
    // A browser connects again by itself, and learns then what it may see.
    if (!(error instanceof DomainError)) throw error;
    response.end();
  } finally {
    clearInterval(heartbeat);
  }
}

/** Waits for a slow reader instead of buffering for it, and drops one that has stopped. */
async function write(response: Response, chunk: string, signal: AbortSignal): Promise<boolean> {
  if (response.write(chunk)) return true;
  const timer = setTimeout(() => response.destroy(), stalledReaderMs);
  try {
    await once(response, 'drain', { signal });
    return true;
  } catch {
    response.destroy();
    return false;
  } finally {
    clearTimeout(timer);
  }
}
