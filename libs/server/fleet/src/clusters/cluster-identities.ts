import { DomainError } from '@taintdeck/platform';
import type { Labels } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';

export interface ClusterIdentity {
  readonly name: string;
  readonly labels: Labels;
  readonly awaitsLabels: boolean;
  readonly fingerprint: string | null;
  /** The other names at whose addresses the same cluster answers. */
  readonly sameAs: string[];
}

/** Under a second name, a cluster would have two histories, and escape the rules that go by the first. */
export async function refuseDuplicate(
  transaction: Transaction,
  id: string,
  fingerprint: string,
): Promise<void> {
  // Two requests for one cluster take turns, so that the second sees the first.
  await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${fingerprint}))`;
  const other = await transaction.cluster.findFirst({
    where: { id: { not: id }, removedAt: null, OR: [{ fingerprint }, { foreignFingerprint: fingerprint }] },
    orderBy: { createdAt: 'asc' },
  });
  if (other) throw new DomainError('conflict', 'cluster_duplicate', { name: other.name });
}

/**
 * By id. A cluster that was down when it was added, or that a file names twice, could not be refused.
 * One whose credential may not read its fingerprint is known by the UIDs of a few of its objects, nodes first.
 */
export async function readIdentities(client: Transaction): Promise<Map<string, ClusterIdentity>> {
  const rows = await client.$queryRaw<(ClusterIdentity & { id: string })[]>`
    WITH connected AS (
      SELECT id, name, labels, awaits_labels, fingerprint, COALESCE(foreign_fingerprint, fingerprint) AS answering
      FROM clusters WHERE removed_at IS NULL AND source NOT IN ('snapshot', 'sample')
    ), pairs AS (
      SELECT one.id AS one, other.id AS other FROM connected one JOIN connected other USING (answering)
      UNION
      SELECT one.id, other.id FROM connected one
      CROSS JOIN LATERAL (
        SELECT subject, data ->> 'uid' AS uid FROM object_versions
        WHERE cluster_id = one.id AND valid_to IS NULL ORDER BY category, subject LIMIT 5
      ) own
      CROSS JOIN connected other
      CROSS JOIN LATERAL (
        SELECT data ->> 'uid' AS uid FROM object_versions
        WHERE cluster_id = other.id AND subject = own.subject ORDER BY valid_from DESC LIMIT 1
      ) theirs
      WHERE one.answering IS NULL AND theirs.uid = own.uid
    ), twins AS (
      SELECT one, array_agg(name ORDER BY name COLLATE "C") AS names
      FROM (SELECT one, other FROM pairs UNION SELECT other, one FROM pairs) both_ways
      JOIN connected ON id = other WHERE one <> other GROUP BY one
    )
    SELECT id, name, labels, awaits_labels AS "awaitsLabels", fingerprint, COALESCE(names, '{}') AS "sameAs"
    FROM connected LEFT JOIN twins ON one = id ORDER BY name COLLATE "C"`;
  return new Map(rows.map((row) => [row.id, row]));
}
