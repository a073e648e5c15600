import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';

export interface EventStream {
  /** Grows as events arrive. */
  readonly events: readonly unknown[];
  readonly ended: Promise<void>;
  close(): void;
}

export async function openEventStream(url: string, headers: Record<string, string>): Promise<EventStream> {
  const request = get(url, { headers });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode ?? 'nothing'}`);
  const events: unknown[] = [];
  createInterface(response)
    .on('line', (line) => line.startsWith('data: ') && events.push(JSON.parse(line.slice('data: '.length))))
    .on('error', () => undefined);
  return {
    events,
    ended: new Promise((resolve) => response.once('close', resolve)),
    close: () => request.destroy(),
  };
}
