import { finished } from 'node:stream';
import { Req, RequestMapping, RequestMethod, Res } from '@nestjs/common';
import { apiPrefix, type Operation } from '@taintdeck/contract';
import { callerOf, httpExchange, type Download } from '@taintdeck/platform';
import type { Request, Response } from 'express';
import type { Endpoint, Invoke } from './endpoint';
import { readBodyText } from './input/json-body';
import { restInput } from './input/rest-input';
import { holdUntilSent, shareOf } from './shares/shares';
import { sendEvents, sendFile } from './streamed-reply';
import { whileAllowed } from './while-allowed';

export function restRoute(operation: Operation, invoke: Invoke): Endpoint {
  async function method(this: object, request: Request, response: Response): Promise<void> {
    const exchange = httpExchange(request, response);
    const caller = callerOf(exchange);
    const ended = new AbortController();
    finished(response.set('cache-control', 'no-store'), () => ended.abort());
    const share = shareOf(response);
    const bodyText = operation.transfer === 'upload' ? '' : await readBodyText(request, response);
    if (operation.transfer === 'download') await holdUntilSent(share.lanes.downloads, response);
    const reply = await share.inTurn(() =>
      invoke(this, {
        ...restInput(operation, request, bodyText),
        actor: caller.actor,
        // A reader that gives up early must leave the socket open for the error reply.
        file: { [Symbol.asyncIterator]: () => request.iterator({ destroyOnReturn: false }) },
        signal: ended.signal,
        exchange,
      }),
    );
    if (operation.transfer === 'download') await sendFile(response, reply as Download, caller, ended.signal);
    else if (operation.transfer === 'stream') {
      await sendEvents(
        response,
        whileAllowed(operation, reply as AsyncIterable<unknown[]>, caller, ended),
        ended.signal,
      );
    } else response.status(operation.status).json(operation.output.parse(reply));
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
