import { hash } from 'node:crypto';
import type { Interner } from '@taintdeck/kube/records';
import { subjectOf, type ClusterRecord, type RecordKind } from '@taintdeck/scheduling';
import { kept } from '@taintdeck/scheduling/kept';
import { Prisma, type Transaction } from '@taintdeck/store';
import { shardRecords, shardText } from './shard-text';

export interface ShardContents {
  readonly kind: RecordKind;
  readonly shard: string;
  readonly records: readonly ClusterRecord[];
}

export interface ShardWrite extends Omit<ShardContents, 'records'> {
  readonly text: string;
}

/**
 * Records that change together share a row, so that 150,000 pods are about 3,000 writes.
 * Rows are named by a short hash: an emptied row has to stay for readers to notice, and nodes come and go for ever.
 */
function shardOf(record: ClusterRecord): string {
  if (record.kind === 'Pod')
    return hashed(record.nodeName ?? `${record.namespace}/${record.name.slice(-1)}`, 3);
  // Thousands of claims can share a namespace and the start of their names.
  if (record.kind === 'PersistentVolumeClaim')
    return hashed(`${record.namespace}/${record.name.slice(-2)}`, 2);
  const { namespace } = subjectOf(record);
  if (namespace !== null) return hashed(`${namespace}/${record.name.slice(0, 12)}`, 2);
  // The ends of generated names spread as well as the whole.
  const generated = record.kind === 'PersistentVolume' || record.kind === 'VolumeAttachment';
  return hashed(generated ? record.name.slice(-3) : record.name, 2);
}

function hashed(text: string, digits: number): string {
  return hash('sha256', text).slice(0, digits);
}

interface Shard {
  readonly kind: RecordKind;
  readonly shard: string;
  readonly members: Set<ClusterRecord>;
}

/** Which records belong in which row, and which rows are out of date. */
export class ShardIndex {
  private readonly shards = new Map<string, Shard>();
  private readonly dirty = new Set<Shard>();

  get dirtyCount(): number {
    return this.dirty.size;
  }

  replace(before: ClusterRecord | undefined, after: ClusterRecord | undefined): void {
    if (before) this.touch(before).delete(before);
    if (after) this.touch(after).add(after);
  }

  /** For a record that was read from its row. */
  restore(record: ClusterRecord): void {
    this.shardFor(record).members.add(record);
  }

  /** The rows that have been out of date longest, up to about this many records. */
  takeDirty(recordLimit: number): ShardWrite[] {
    const writes: ShardWrite[] = [];
    let taken = 0;
    for (const shard of this.dirty) {
      if (taken >= recordLimit) break;
      this.dirty.delete(shard);
      writes.push({ kind: shard.kind, shard: shard.shard, text: shardText(shard.kind, [...shard.members]) });
      taken += shard.members.size + 1;
    }
    return writes;
  }

  private touch(record: ClusterRecord): Set<ClusterRecord> {
    const shard = this.shardFor(record);
    this.dirty.add(shard);
    return shard.members;
  }

  private shardFor(record: ClusterRecord): Shard {
    const name = shardOf(record);
    const empty = (): Shard => ({ kind: record.kind, shard: name, members: new Set() });
    return kept(this.shards, `${record.kind}/${name}`, empty);
  }
}

/** Stamps the rows with the cluster's revision, which the same transaction has already raised. */
export async function writeShards(
  transaction: Transaction,
  clusterId: string,
  writes: readonly ShardWrite[],
): Promise<void> {
  if (writes.length === 0) return;
  const latest = [...new Map(writes.map((write) => [`${write.kind}/${write.shard}`, write])).values()];
  // A parameter of its own is neither escaped nor copied.
  const rows = latest.map(({ kind, shard, text }) => Prisma.sql`(${kind}, ${shard}, ${text})`);
  await transaction.$executeRaw`
    INSERT INTO state_shards (cluster_id, kind, shard, records, revision)
    SELECT ${clusterId}, kind, shard, records, (SELECT revision FROM cluster_leases WHERE cluster_id = ${clusterId})
    FROM (VALUES ${Prisma.join(rows)}) AS written (kind, shard, records)
    ON CONFLICT (cluster_id, kind, shard) DO UPDATE SET records = excluded.records, revision = excluded.revision`;
}

const readBatch = 100;

/** The rows written since a revision, a few at a time. */
export async function* readShards(
  client: Transaction,
  clusterId: string,
  sinceRevision: number,
  interner: Interner,
): AsyncGenerator<ShardContents> {
  const keys = await client.$queryRaw<{ kind: string; shard: string }[]>`
    SELECT kind, shard FROM state_shards WHERE cluster_id = ${clusterId} AND revision > ${sinceRevision}`;
  for (let start = 0; start < keys.length; start += readBatch) {
    const batch = keys.slice(start, start + readBatch);
    const rows = await client.$queryRaw<{ kind: RecordKind; shard: string; records: string }[]>`
      SELECT kind, shard, (
        SELECT records FROM state_shards s WHERE cluster_id = ${clusterId} AND s.kind = wanted.kind AND s.shard = wanted.shard
      ) AS records
      FROM unnest(${batch.map(({ kind }) => kind)}::text[], ${batch.map(({ shard }) => shard)}::text[]) AS wanted (kind, shard)`;
    for (const { kind, shard, records } of rows) {
      yield {
        kind,
        shard,
        records: shardRecords(records).map((record) => interner.adopt(record)),
      };
    }
  }
}
