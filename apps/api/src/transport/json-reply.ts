import { gzipSync } from 'node:zlib';
import type { Request, Response } from 'express';

/** Compressing these takes less time than a trip to the thread pool. Longer ones are left to the middleware. */
const compressedHere = { least: 1024, most: 512 * 1024 };

/** Not Express's `json()`, which would hash a reply that is never cached for an ETag. */
export function sendJson(request: Request, response: Response, text: string): void {
  response.type('json');
  const fits = text.length >= compressedHere.least && text.length <= compressedHere.most;
  if (!fits || !request.acceptsEncodings('gzip')) response.end(text);
  else response.set('content-encoding', 'gzip').end(gzipSync(text, { level: 1 }));
}
