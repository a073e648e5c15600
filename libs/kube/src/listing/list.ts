import { setImmediate } from 'node:timers/promises';
import type { RecordKind } from '@taintdeck/scheduling';
import type { Call, Transport } from '../connection/transport';
import { isProtobuf, protobufOrJson } from '../protobuf/envelope';
import { slim, type Interner, type RecordOf } from '../records';
import { listRequest } from '../api/resources';
import { jsonPage, protobufPodPage } from './list-formats';

export interface Listing<Kind extends RecordKind = RecordKind> {
  readonly records: RecordOf<Kind>[];
  readonly version: string;
}

interface ListCall extends Pick<Call, 'signal' | 'silenceSeconds'> {
  readonly pageSize?: number;
  readonly apiVersion?: string;
}

export const defaultPageSize = 500;

/** Every object of a kind, as one snapshot. Only one page is parsed at a time. */
export async function listAll<Kind extends RecordKind>(
  transport: Transport,
  kind: Kind,
  interner: Interner,
  { pageSize = defaultPageSize, apiVersion, ...call }: ListCall,
): Promise<Listing<Kind>> {
  let accept = kind === 'Pod' ? protobufOrJson : undefined;
  const read = (item: unknown): RecordOf<Kind> => slim(kind, item, interner);
  const fetchPage = (token: string | null): Promise<Buffer> => {
    const query = { limit: String(pageSize), ...(token && { continue: token }) };
    const body = transport.bytes({ ...call, ...listRequest(kind, apiVersion, query), accept });
    // A page that was asked for ahead may never be awaited.
    body.catch(() => undefined);
    return body;
  };

  const records: RecordOf<Kind>[] = [];
  for (let token: string | null = null, next = fetchPage(token); ;) {
    const body = await next;
    const page = accept && isProtobuf(body) ? protobufPodPage(body, read) : jsonPage(transport, body, read);
    // The server prepares the next page while this one is read: each side takes 9 s for 150,000 pods.
    if (page?.continueToken) next = fetchPage(page.continueToken);
    await setImmediate();
    const items = page?.items();
    if (page && items) {
      for (const item of items) records.push(item);
      if (page.continueToken === null) return { records, version: page.version };
      token = page.continueToken;
    } else {
      accept = undefined;
      next = fetchPage(token);
    }
  }
}

/** A version that is no older than this call. */
export async function currentVersion(
  transport: Transport,
  kind: RecordKind,
  { apiVersion, ...call }: ListCall,
): Promise<string> {
  const body = await transport.bytes({ ...call, ...listRequest(kind, apiVersion, { limit: '1' }) });
  return jsonPage(transport, body, () => null).version;
}
