import type { RecordKind } from '@taintdeck/scheduling';
import { Refusal } from '../connection/failures';
import type { Call, Transport } from '../connection/transport';
import { fields, items, text, type Fields } from '../records/fields';
import { listRequest, resources } from './resources';

type Patience = Pick<Call, 'signal' | 'silenceSeconds'>;

/**
 * Which custom resources a cluster serves. Listing them cannot tell: without the right to, the answer is 403
 * whether they exist or not.
 */
export class Discovery {
  private groups: Promise<Fields | null> | null = null;

  constructor(private readonly transport: Transport) {}

  /** The API version to read a kind at. Null when the cluster does not serve it. */
  async versionOf(kind: RecordKind, call: Patience): Promise<string | null> {
    const { group, plural, versions } = resources[kind];
    if (!versions) return 'v1';
    const groups = await this.readGroups(call);
    if (groups === null) return this.probe(kind, versions, call);
    const served = items(
      fields(items(groups.groups).find((each) => fields(each).name === group)).versions,
    ).map((each) => text(fields(each).version) ?? '');
    const known = versions.filter((version) => served.includes(version));
    // A version that this release has not heard of is more likely to read well than to be empty.
    for (const version of new Set([...known, ...served])) {
      const path = `/apis/${group}/${encodeURIComponent(version)}`;
      const list = await this.transport.json({ ...call, path }).catch(nullOn([404]));
      if (items(list?.resources).some((resource) => fields(resource).name === plural)) return version;
    }
    return null;
  }

  /** Kinds that ask together share one request. Null when discovery is closed to this account. */
  private readGroups(call: Patience): Promise<Fields | null> {
    this.groups ??= this.transport
      .json({ ...call, path: '/apis' })
      .catch(nullOn([403, 404]))
      .finally(() => (this.groups = null));
    return this.groups;
  }

  private async probe(kind: RecordKind, versions: readonly string[], call: Patience): Promise<string | null> {
    for (const version of versions) {
      const request = { ...call, ...listRequest(kind, version, { limit: '1' }) };
      const missing = await this.transport.bytes(request).then(
        () => false,
        (error: unknown) => error instanceof Refusal && error.status === 404,
      );
      if (!missing) return version;
    }
    return null;
  }
}

function nullOn(statuses: readonly number[]): (error: unknown) => null {
  return (error) => {
    if (error instanceof Refusal && statuses.includes(error.status ?? 0)) return null;
    throw error;
  };
}
