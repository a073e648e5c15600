import type { RecordKind } from '@taintdeck/scheduling';
import type { Call, Transport } from '../connection/transport';
import { protobufOrJson } from '../protobuf/envelope';
import { count, fields, text, type Fields } from '../records/fields';
import { listRequest } from '../api/resources';
import { jsonLines, protobufPodFrames, startsWithFrame, type EventReader } from './event-formats';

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
}

const eventTypes = new Map<unknown, WatchEvent['type']>([
  ['ADDED', 'put'],
  ['MODIFIED', 'put'],
  ['DELETED', 'delete'],
  ['BOOKMARK', 'bookmark'],
]);

/**
 * One watch request. An error inside the stream, such as a 410, is thrown like one in the status line.
 * Pods come as protobuf, as in a list, until one of them needs JSON.
 */
export function watchEvents(
  transport: Transport,
  kind: RecordKind,
  call: WatchCall,
): AsyncGenerator<WatchEvent> {
  return eventsIn(kind === 'Pod' ? protobufOrJson : undefined, transport, kind, call);
}

async function* eventsIn(
  accept: string | undefined,
  transport: Transport,
  kind: RecordKind,
  { after, seconds, ...call }: WatchCall,
): AsyncGenerator<WatchEvent> {
  const query = {
    watch: '1',
    resourceVersion: after,
    allowWatchBookmarks: 'true',
    timeoutSeconds: `${seconds}`,
  };
  let read: EventReader | undefined;
  let reached = after;
  let needsJson = false;
  for await (const chunk of await transport.open({
    ...call,
    ...listRequest(kind, call.apiVersion, query),
    accept,
  })) {
    read ??= accept && startsWithFrame(chunk) ? protobufPodFrames(transport) : jsonLines(transport);
    for (const raw of read(chunk)) {
      needsJson = raw === null;
      if (raw === null) break;
      const event = eventOf(transport, raw);
      reached = event.version;
      yield event;
    }
    if (needsJson) break;
  }
  if (needsJson) yield* eventsIn(undefined, transport, kind, { ...call, seconds, after: reached });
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
