import { pipeline } from 'node:stream/promises';
import { printable } from '../terminal/printable';

/** Passes a file on as it arrives: unaltered to a file or pipe, and made harmless for a terminal. */
export async function printDownload({ body }: Response): Promise<void> {
  if (!body) return;
  try {
    await pipeline(process.stdout.isTTY ? harmless(body) : body, process.stdout, { end: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
    throw new Error(`The export broke off and is incomplete: ${(error as Error).message}`, { cause: error });
  }
}

async function* harmless(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const bytes of body)
    yield decoder.decode(bytes, { stream: true }).replaceAll('\r', '').split('\n').map(printable).join('\n');
}
