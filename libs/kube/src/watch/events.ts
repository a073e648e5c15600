import { StringDecoder } from 'node:string_decoder';
import type { RecordKind } from '@taintdeck/scheduling';
import type { Call, Transport } from '../connection/transport';
import { count, fields, text, type Fields } from '../records/fields';
import { listRequest } from '../api/resources';

export interface WatchEvent {
  readonly type: 'put' | 'delete' | 'bookmark';
  readonly version: string;
  readonly object: Fields;
}

interface WatchCall extends Pick<Call, 'signal' | 'silenceSeconds'> {
  readonly apiVersion?: string;
  readonly after: string;
  /** When the server is to end the watch. */
  readonly seconds: number;
  /** Called when the server has accepted the watch, and then had nothing more to send for a moment. */
  readonly onLull?: () => void;
}

const eventTypes = new Map<unknown, WatchEvent['type']>([
  ['ADDED', 'put'],
  ['MODIFIED', 'put'],
  ['DELETED', 'delete'],
  ['BOOKMARK', 'bookmark'],
]);

/** Far above the 1.5 MiB that etcd stores for one object. */
const longestEvent = 32 * 2 ** 20;
const lullMs = 100;

/** One watch request. An error inside the stream, such as a 410, is thrown like one in the status line. */
export async function* watchEvents(
  transport: Transport,
  kind: RecordKind,
  { after, seconds, apiVersion, onLull, ...call }: WatchCall,
): AsyncGenerator<WatchEvent> {
  const query = {
    watch: '1',
    resourceVersion: after,
    allowWatchBookmarks: 'true',
    timeoutSeconds: `${seconds}`,
  };
  const decoder = new StringDecoder();
  let partial = '';
  const chunks = await transport.open({ ...call, ...listRequest(kind, apiVersion, query) });
  for await (const chunk of onLull ? withLulls(chunks, () => partial === '' && onLull()) : chunks) {
    const lines = decoder.write(chunk).split('\n');
    lines[0] = partial + (lines[0] ?? '');
    partial = lines.pop() ?? '';
    if (partial.length > longestEvent) throw transport.notKubernetes();
    for (const line of lines) if (line.trim() !== '') yield eventOf(transport, transport.parse(line));
  }
}

async function* withLulls(chunks: AsyncIterable<Buffer>, onLull: () => unknown): AsyncGenerator<Buffer> {
  let received = 0;
  let timer: NodeJS.Timeout | undefined;
  const awaitLull = (since = received): void => {
    // After a stall of our own, timers run before the bytes that came meanwhile are read.
    timer = setTimeout(() => setImmediate(() => received === since && onLull()), lullMs);
  };
  try {
    awaitLull();
    for await (const chunk of chunks) {
      received++;
      clearTimeout(timer);
      yield chunk;
      awaitLull();
    }
  } finally {
    received++;
    clearTimeout(timer);
  }
}

function eventOf(transport: Transport, event: Fields): WatchEvent {
  const object = fields(event.object);
  if (event.type === 'ERROR') {
    const retryAfterSeconds = count(fields(object.details).retryAfterSeconds) ?? 0;
    throw transport.refusal(count(object.code) ?? 500, object, retryAfterSeconds);
  }
  const type = eventTypes.get(event.type);
  const version = text(fields(object.metadata).resourceVersion);
  if (type === undefined || version === null) throw transport.notKubernetes();
  return { type, version, object };
}
