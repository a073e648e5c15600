import type { NodeRecord, RuntimeClassRecord, Taint, Workload } from '@taintdeck/scheduling';
import { storableJson, type Transaction } from '@taintdeck/store';

export interface TaintOrigin {
  readonly since: string;
  /** False when the taint was already there when first seen, so that it may be older. */
  readonly exact: boolean;
  readonly changeId: string | null;
  readonly planId: string | null;
}

export interface NodeVersion extends NodeRecord {
  /** By `taintIdOf`. */
  readonly taintOrigins: Readonly<Record<string, TaintOrigin>>;
}

export function taintIdOf({ key, effect }: Pick<Taint, 'key' | 'effect'>): string {
  return `${key}:${effect}`;
}

export interface Versioned {
  readonly Node: NodeVersion;
  readonly Workload: Workload;
  readonly RuntimeClass: RuntimeClassRecord;
}
export type Category = keyof Versioned;

/** From `at` on, the subject is `data`; null when it is gone. */
export interface VersionWrite {
  readonly category: Category;
  readonly subject: string;
  readonly data: Versioned[Category] | null;
  readonly at: string;
}

export interface StoredVersion<Of extends Category> {
  readonly id: number;
  readonly data: Versioned[Of];
}

export async function writeVersions(
  transaction: Transaction,
  clusterId: string,
  writes: readonly VersionWrite[],
): Promise<void> {
  if (writes.length === 0) return;
  const rows = writes.map((write) => ({ until: null as string | null, ...write }));
  const closings = [];
  const latest = new Map<string, (typeof rows)[number]>();
  for (const row of rows) {
    const { category, subject, at } = row;
    const earlier = latest.get(`${category} ${subject}`);
    if (earlier) earlier.until = at;
    else closings.push({ category, subject, at });
    latest.set(`${category} ${subject}`, row);
  }
  // The subquery makes it one index lookup per subject, whatever the planner believes of a table that is filling fast.
  await transaction.$executeRaw`
    UPDATE object_versions v SET valid_to = GREATEST(found.at, v.valid_from)
    FROM (
      SELECT closing.at, (
        SELECT id FROM object_versions
        WHERE cluster_id = ${clusterId} AND category = closing.category AND subject = closing.subject AND valid_to IS NULL
      ) AS id
      FROM jsonb_to_recordset(${storableJson(closings)}::jsonb) AS closing (category text, subject text, at timestamptz)
    ) found
    WHERE v.id = found.id`;
  await transaction.$executeRaw`
    INSERT INTO object_versions (cluster_id, category, subject, data, valid_from, valid_to)
    SELECT ${clusterId}, category, subject, data, at, until
    FROM jsonb_to_recordset(${storableJson(rows.filter(({ data }) => data !== null))}::jsonb)
      AS version (category text, subject text, data jsonb, at timestamptz, until timestamptz)`;
}

/** The ids of the versions that hold now, or that held at an instant. A version's data never changes. */
export async function versionIds(
  client: Transaction,
  clusterId: string,
  category: Category,
  at: Date | null,
): Promise<number[]> {
  const [row] = await client.$queryRaw<{ ids: number[] | null }[]>`
    SELECT json_agg(id) AS ids FROM (
      SELECT id FROM object_versions
      WHERE cluster_id = ${clusterId} AND category = ${category} AND valid_to IS NULL
        AND valid_from <= COALESCE(${at}::timestamptz, 'infinity')
      UNION ALL
      SELECT id FROM object_versions
      WHERE valid_to IS NOT NULL AND tstzrange(valid_from, valid_to) @> ${at}::timestamptz
        -- The concatenation keeps the planner on the range index; the other one would read the cluster's whole past.
        AND cluster_id || '' = ${clusterId} AND category = ${category}
    ) held`;
  return row?.ids ?? [];
}

const readBatch = 1000;

export async function readVersions<Of extends Category>(
  client: Transaction,
  ids: readonly number[],
): Promise<StoredVersion<Of>[]> {
  const versions: StoredVersion<Of>[] = [];
  for (let start = 0; start < ids.length; start += readBatch) {
    const rows = await client.$queryRaw<{ id: number; data: string }[]>`
      SELECT id::float8, data::text FROM object_versions WHERE id = ANY(${ids.slice(start, start + readBatch)}::bigint[])`;
    for (const { id, data } of rows) versions.push({ id, data: JSON.parse(data) as Versioned[Of] });
  }
  return versions;
}

export async function versionsAt<Of extends Category>(
  client: Transaction,
  clusterId: string,
  category: Of,
  at: Date | null,
): Promise<Versioned[Of][]> {
  const versions = await readVersions<Of>(client, await versionIds(client, clusterId, category, at));
  return versions.map(({ data }) => data);
}
