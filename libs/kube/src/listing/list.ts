import type { ClusterRecord, RecordKind } from '@taintdeck/scheduling';
import type { Call, Transport } from '../connection/transport';
import { isProtobuf, protobufOrJson } from '../protobuf/envelope';
import { slim, type Interner, type RecordOf } from '../records';
import { listRequest } from '../api/resources';
import { glimpseToken, jsonPage, protobufPodPage, type ListPage } from './list-formats';
import { inOwnTurn, itemsPerTurn } from './own-turn';

export interface Listing<Kind extends RecordKind = RecordKind> {
  readonly records: RecordOf<Kind>[];
  readonly version: string;
}

interface PageInFlight {
  readonly token: string | null;
  readonly continueToken: Promise<string | null>;
  readonly body: Promise<Buffer>;
}

interface ListCall extends Pick<Call, 'query' | 'signal' | 'silenceSeconds'> {
  readonly pageSize?: number;
  readonly apiVersion?: string;
}

export const defaultPageSize = 500;
/** A page of JSON is parsed in one go, during which nothing else runs. */
const jsonPageSize = 200;

/**
 * Every object of a kind, as one snapshot. Only one page is parsed at a time. Pods come as protobuf,
 * which is cheaper for the API server to write, and in which the bulk of a pod can be skipped unread.
 */
export async function listAll<Kind extends RecordKind>(
  transport: Transport,
  kind: Kind,
  interner: Interner,
  { pageSize = defaultPageSize, apiVersion, ...call }: ListCall,
): Promise<Listing<Kind>> {
  let accept = kind === 'Pod' ? protobufOrJson : undefined;
  const fetchPage = (token: string | null): PageInFlight => {
    const limit = String(accept ? pageSize : Math.min(pageSize, jsonPageSize));
    const query = { limit, ...call.query, ...(token && { continue: token }) };
    return { token, ...requestPage(transport, { ...call, ...listRequest(kind, apiVersion, query), accept }) };
  };
  const readPage = async (body: Buffer): Promise<ListPage<ClusterRecord> | null> => {
    if (accept && isProtobuf(body)) return protobufPodPage(body, interner);
    const page = await inOwnTurn(() => jsonPage(transport, body));
    const items: ClusterRecord[] = [];
    while (items.length < page.items.length) {
      const some = page.items.slice(items.length, items.length + itemsPerTurn);
      items.push(...(await inOwnTurn(() => some.map((item) => slim<RecordKind>(kind, item, interner)))));
    }
    return { ...page, items };
  };

  const records: RecordOf<Kind>[] = [];
  for (let next = fetchPage(null); ;) {
    // The server prepares the next page while this one arrives and is parsed.
    const glimpsed = await next.continueToken;
    const ahead = glimpsed === null ? null : fetchPage(glimpsed);
    const page = await readPage(await next.body);
    if (page === null) {
      accept = undefined;
      next = fetchPage(next.token);
      continue;
    }
    for (const record of page.items) records.push(record as RecordOf<Kind>);
    if (page.continueToken === null) return { records, version: page.version };
    next = ahead?.token === page.continueToken ? ahead : fetchPage(page.continueToken);
  }
}

/** A version that is no older than this call. */
export async function currentVersion(
  transport: Transport,
  kind: RecordKind,
  { apiVersion, ...call }: ListCall,
): Promise<string> {
  const body = await transport.bytes({ ...call, ...listRequest(kind, apiVersion, { limit: '1' }) });
  return jsonPage(transport, body).version;
}

function requestPage(transport: Transport, call: Call): Omit<PageInFlight, 'token'> {
  let glimpse: (token: string | null) => void = () => undefined;
  const continueToken = new Promise<string | null>((resolve) => (glimpse = resolve));
  const body = transport.bytes(call, (start) => glimpse(glimpseToken(start)));
  // This also handles the failure of a page that was fetched ahead and is never awaited.
  const giveUp = (): void => glimpse(null);
  body.then(giveUp, giveUp);
  return { continueToken, body };
}
