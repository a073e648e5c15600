import type { Database } from '@taintdeck/store';

/** Keeps the first fingerprint that a cluster shows. True when this one is another cluster's. */
export async function checkFingerprint(
  database: Database,
  clusterId: string,
  seen: string,
): Promise<boolean> {
  const [row] = await database.prisma.$queryRaw<{ replaced: boolean }[]>`
    UPDATE clusters SET
      fingerprint = COALESCE(fingerprint, ${seen}),
      foreign_fingerprint = CASE WHEN fingerprint <> ${seen} THEN ${seen} END
    WHERE id = ${clusterId}
    RETURNING foreign_fingerprint IS NOT NULL AS replaced`;
  return row?.replaced ?? false;
}
