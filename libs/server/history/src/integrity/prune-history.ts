import { Prisma, type Database, type Transaction } from '@taintdeck/store';
import type { ChainHead } from '../records/append-changes';
import { linkFaultOf, linkOf, recordsAfter, recordsAtOnce, type ChainFault } from './chain-links';

export interface Pruned {
  readonly records: number;
  /** Pruning stops before a record that does not verify: removing it would remove the sign of tampering. */
  readonly fault: ChainFault | null;
}

const { sql } = Prisma;

/** Each with the instant at which a row stopped holding. */
const periodTables = [
  { table: sql`object_versions`, end: sql`valid_to` },
  { table: sql`finding_periods`, end: sql`ended_at` },
  { table: sql`mute_periods`, end: sql`ended_at` },
  {
    table: sql`judgement_periods`,
    end: sql`(SELECT started_at FROM judgement_periods WHERE cluster_id = old.cluster_id AND id > old.id ORDER BY id LIMIT 1)`,
  },
];

/** Removes what is older than `cutoff`, and keeps every version and period that an instant from then on needs. */
export async function pruneHistory(
  { prisma }: Database,
  clusterId: string,
  cutoff: Date,
  signal?: AbortSignal,
): Promise<Pruned> {
  // The horizon moves first, so that no reader is shown an instant that has lost some of its versions.
  await prisma.$executeRaw`
    INSERT INTO history_horizons AS old (cluster_id, kept_since) VALUES (${clusterId}, ${cutoff})
    ON CONFLICT (cluster_id) DO UPDATE SET kept_since = GREATEST(old.kept_since, excluded.kept_since)`;
  let records = 0;
  let batch: Pruned;
  do {
    batch = await prisma.$transaction((transaction) => pruneRecords(transaction, clusterId, cutoff));
    records += batch.records;
  } while (batch.records === recordsAtOnce && !signal?.aborted);
  for (const { table, end } of batch.fault ? [] : periodTables) {
    for (let removed = recordsAtOnce; removed === recordsAtOnce && !signal?.aborted;) {
      removed = await prisma.$executeRaw`
        DELETE FROM ${table} WHERE id IN (
          SELECT id FROM ${table} old WHERE cluster_id = ${clusterId} AND ${end} <= ${cutoff}
          LIMIT ${recordsAtOnce} FOR UPDATE SKIP LOCKED)`;
    }
  }
  return { records, fault: batch.fault };
}

/** For a made-up history alone. `head` is what `lockChain` gave in this transaction. */
export async function eraseHistory(
  transaction: Transaction,
  clusterId: string,
  { sequence, hash }: ChainHead,
  now: Date,
): Promise<void> {
  const horizon = { keptSince: now, sequence, hash };
  await transaction.historyHorizon.upsert({
    where: { clusterId },
    create: { clusterId, ...horizon },
    update: horizon,
  });
  await transaction.change.deleteMany({ where: { clusterId } });
  await transaction.objectVersion.deleteMany({ where: { clusterId } });
}

/** Only ever the beginning of the chain, though times within it are not strictly in order. */
async function pruneRecords(transaction: Transaction, clusterId: string, cutoff: Date): Promise<Pruned> {
  const [horizon] = await transaction.$queryRaw<[{ sequence: bigint; hash: string }]>`
    SELECT sequence, hash FROM history_horizons WHERE cluster_id = ${clusterId} FOR UPDATE`;
  let last = linkOf(horizon);
  let fault: ChainFault | null = null;
  for (const record of await recordsAfter(transaction, clusterId, last, Number.MAX_SAFE_INTEGER)) {
    if (record.at >= cutoff || (fault = linkFaultOf(last, record))) break;
    last = linkOf(record);
  }
  await transaction.historyHorizon.update({ where: { clusterId }, data: last });
  const { count } = await transaction.change.deleteMany({
    where: { clusterId, sequence: { gt: horizon.sequence, lte: last.sequence } },
  });
  return { records: count, fault };
}
