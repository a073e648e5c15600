import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { RecordKind } from '@taintdeck/scheduling';
import type { Call, Transport } from './connection/transport';
import { slim, type Interner, type RecordOf } from './records';
import { fields, items, text, type Fields } from './records/fields';
import { collectionPath } from './resources';

export interface Listing<Kind extends RecordKind = RecordKind> {
  readonly records: RecordOf<Kind>[];
  readonly version: string;
}

interface PageInFlight {
  readonly continueToken: Promise<string | null>;
  readonly body: Promise<string>;
}

type ListCall = Pick<Call, 'query' | 'signal' | 'silenceSeconds'>;

export const defaultPageSize = 500;

/** Every object of a kind, as one snapshot. Only one page is parsed at a time. */
export async function listAll<Kind extends RecordKind>(
  transport: Transport,
  kind: Kind,
  interner: Interner,
  call: ListCall,
): Promise<Listing<Kind>> {
  const fetchPage = (token: string | null): PageInFlight => {
    const query = { limit: String(defaultPageSize), ...call.query, ...(token && { continue: token }) };
    return requestPage(transport, { ...call, path: collectionPath(kind), query });
  };

  const records: RecordOf<Kind>[] = [];
  for (let next = fetchPage(null); ;) {
    // The server prepares the next page while this one arrives and is parsed.
    const glimpsed = await next.continueToken;
    const ahead = glimpsed === null ? null : fetchPage(glimpsed);
    const body = await next.body;
    await yieldToEventLoop();
    const page = transport.parse(body);
    const version = versionOf(transport, page);
    await yieldToEventLoop();
    for (const item of items(page.items)) records.push(slim(kind, item, interner));

    const token = text(fields(page.metadata).continue);
    if (token === null) return { records, version };
    next = ahead && token === glimpsed ? ahead : fetchPage(token);
  }
}

/** A version that is no older than this call. */
export async function currentVersion(
  transport: Transport,
  kind: RecordKind,
  call: ListCall,
): Promise<string> {
  return versionOf(
    transport,
    await transport.json({ ...call, path: collectionPath(kind), query: { limit: '1' } }),
  );
}

/** A list's own metadata comes before its items, so its first bytes usually hold the next page's token. */
function requestPage(transport: Transport, call: Call): PageInFlight {
  let glimpse: (token: string | null) => void = () => undefined;
  const continueToken = new Promise<string | null>((resolve) => (glimpse = resolve));
  const body = transport.text(call, (start) => {
    const head = start.toString('utf8', 0, 4096).split('"items"', 1)[0] ?? '';
    glimpse(/"continue":"([\w+/=-]+)"/.exec(head)?.[1] ?? null);
  });
  // This also handles the failure of a page that was fetched ahead and is never awaited.
  const giveUp = (): void => glimpse(null);
  body.then(giveUp, giveUp);
  return { continueToken, body };
}

/** Anything else must not pass for an empty list. */
function versionOf(transport: Transport, list: Fields): string {
  const version = text(fields(list.metadata).resourceVersion);
  if (version === null || !('items' in list)) throw transport.notKubernetes();
  return version;
}
