import { once } from 'node:events';
import { DomainError, log, type Caller, type Download } from '@taintdeck/platform';
import type { Response } from 'express';
import { requestIdHeader } from './request-log';
import { chunksWhileAllowed } from './while-allowed';

const heartbeatMs = 15_000;
const stalledReaderMs = 30_000;

export async function sendFile(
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

export async function sendEvents(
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
  const timer = setTimeout(() => {
    log.info({ requestId: response.get(requestIdHeader) }, 'A client has stopped reading, and is dropped');
    response.destroy();
  }, stalledReaderMs);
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
