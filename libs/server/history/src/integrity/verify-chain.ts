import type { ChainVerdict } from '@taintdeck/contract';
import type { Transaction } from '@taintdeck/store';
import { linkFaultOf, linkOf, recordsAfter, type ChainFault, type Link } from './chain-links';

export type ChainCheck = Omit<ChainVerdict, 'cluster' | 'clusterId' | 'fault' | 'faultAt'> & {
  readonly fault: ChainFault | null;
};

interface Ends {
  readonly horizon: Link;
  readonly keptSince: Date | null;
  readonly head: Link;
  readonly lowest: number | null;
  readonly highest: number | null;
}

/** Reads in short batches and takes no lock, so the cluster goes on being recorded meanwhile. */
export async function verifyChain(
  client: Transaction,
  clusterId: string,
  exported: readonly Link[],
  signal?: AbortSignal,
): Promise<ChainCheck> {
  for (;;) {
    const ends = await endsOf(client, clusterId);
    const check = await walk(client, clusterId, ends, exported, signal);
    // Retention may have removed the records that were about to be read.
    if (!check.fault || (await endsOf(client, clusterId)).horizon.sequence === ends.horizon.sequence)
      return check;
  }
}

/** One statement, so that all of it is of one instant. */
async function endsOf(client: Transaction, clusterId: string): Promise<Ends> {
  const [ends] = await client.$queryRaw<[Ends]>`
    SELECT json_build_object('sequence', COALESCE(h.sequence, 0), 'hash', COALESCE(h.hash, '')) AS horizon,
      json_build_object('sequence', COALESCE(l.sequence, 0), 'hash', COALESCE(l.head_hash, '')) AS head,
      h.kept_since AS "keptSince",
      (SELECT min(sequence)::float8 FROM changes WHERE cluster_id = ${clusterId}) AS lowest,
      (SELECT max(sequence)::float8 FROM changes WHERE cluster_id = ${clusterId}) AS highest
    FROM (SELECT ${clusterId}::text AS cluster_id) wanted
    LEFT JOIN cluster_leases l USING (cluster_id) LEFT JOIN history_horizons h USING (cluster_id)`;
  return ends;
}

async function walk(
  client: Transaction,
  clusterId: string,
  ends: Ends,
  exported: readonly Link[],
  signal: AbortSignal | undefined,
): Promise<ChainCheck> {
  const { horizon, head, lowest } = ends;
  const waiting = exported
    .filter(({ sequence }) => sequence >= horizon.sequence)
    .sort((a, b) => b.sequence - a.sequence);
  const checkable = waiting.length;
  let last = horizon;
  let vouchedFor = Math.max(0, horizon.sequence - 1);

  const compareExported = (): ChainFault | null => {
    while (waiting.at(-1)?.sequence === last.sequence) {
      if (waiting.at(-1)?.hash !== last.hash)
        return { code: 'chain_rewritten', params: { sequence: last.sequence, from: vouchedFor + 1 } };
      waiting.pop();
      vouchedFor = last.sequence;
    }
    return null;
  };

  let fault = lowest !== null && lowest <= horizon.sequence ? foreign(lowest) : compareExported();
  while (!fault) {
    signal?.throwIfAborted();
    const records = await recordsAfter(client, clusterId, last, head.sequence);
    if (records.length === 0) break;
    for (const record of records) {
      if ((fault = linkFaultOf(last, record))) break;
      last = linkOf(record);
      if ((fault = compareExported())) break;
    }
  }
  return {
    fault: fault ?? faultAtEnd(last, ends, waiting[0]),
    records: last.sequence - horizon.sequence,
    prunedThrough: horizon.sequence,
    keptSince: ends.keptSince?.toISOString() ?? null,
    headsMatched: checkable - waiting.length,
    headsPruned: exported.length - checkable,
  };
}

function faultAtEnd(
  last: Link,
  { head, highest }: Ends,
  latestExported: Link | undefined,
): ChainFault | null {
  if (highest !== null && highest > head.sequence && last.sequence === head.sequence) return foreign(highest);
  const expected = Math.max(head.sequence, latestExported?.sequence ?? 0);
  if (last.sequence < expected)
    return { code: 'chain_tail_missing', params: { sequence: last.sequence + 1, last: expected } };
  return last.hash === head.hash ? null : { code: 'chain_head_differs', params: { sequence: last.sequence } };
}

function foreign(sequence: number): ChainFault {
  return { code: 'chain_record_foreign', params: { sequence } };
}
