import type { Reason } from '@taintdeck/scheduling';
import type { rows, Transaction } from '@taintdeck/store';
import { hashOf } from '../records/change-record';

/** A place in a chain: a record's sequence and hash. A chain begins after 0 and the empty hash. */
export interface Link {
  readonly sequence: number;
  readonly hash: string;
}

export interface ChainFault extends Reason {
  readonly params: { readonly sequence: number } & Reason['params'];
}

export const recordsAtOnce = 1000;

export function recordsAfter(
  client: Transaction,
  clusterId: string,
  after: Link,
  through: number,
): Promise<rows.Change[]> {
  return client.change.findMany({
    where: { clusterId, sequence: { gt: after.sequence, lte: through } },
    orderBy: { sequence: 'asc' },
    take: recordsAtOnce,
  });
}

export function linkOf({ sequence, hash }: { readonly sequence: bigint; readonly hash: string }): Link {
  return { sequence: Number(sequence), hash };
}

/** Why this record is not the one that follows `previous`, or null. */
export function linkFaultOf(previous: Link, row: rows.Change): ChainFault | null {
  const sequence = previous.sequence + 1;
  if (Number(row.sequence) !== sequence) return { code: 'chain_record_missing', params: { sequence } };
  // Unlike `toISOString`, `toJSON` does not throw on a time that was altered beyond any date.
  const record = { ...row, sequence, at: row.at.toJSON(), earliestAt: row.earliestAt?.toJSON() ?? null };
  if (hashOf(previous.hash, record) === row.hash) return null;
  return { code: 'chain_record_altered', params: { sequence, id: row.id } };
}
