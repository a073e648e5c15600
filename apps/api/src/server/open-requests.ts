import { setTimeout as sleep } from 'node:timers/promises';
import type { RequestHandler, Response } from 'express';

const finishLimitMs = 10_000;

/** Lets a stop wait for the requests that are being answered. */
export class OpenRequests {
  private readonly open = new Set<Response>();
  private stopping = false;

  readonly track: RequestHandler = (_request, response, next) => {
    if (this.stopping) response.set('connection', 'close');
    this.open.add(response);
    response.once('close', () => this.open.delete(response));
    next();
  };

  /** Event streams never finish; their readers connect again, to another replica. */
  async finish(): Promise<void> {
    this.stopping = true;
    const limit = Date.now() + finishLimitMs;
    while (Date.now() < limit && ![...this.open].every(isEventStream)) await sleep(20);
  }
}

function isEventStream(response: Response): boolean {
  return response.get('content-type')?.startsWith('text/event-stream') ?? false;
}
