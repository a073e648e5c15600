import { cordonTaint } from '@taintdeck/scheduling';
import { Prisma, type Transaction } from '@taintdeck/store';
import { allMatches, type FoundChange, type Search } from './change-search';

const { sql } = Prisma;

/** Those of these plans that have a matching change for which the condition holds. */
export async function plansWith(
  client: Transaction,
  search: Search,
  planIds: readonly string[],
  condition: Prisma.Sql,
): Promise<string[]> {
  if (planIds.length === 0) return [];
  const matches = await allMatches(client, search, sql`plan_id = ANY(${planIds}::text[]) AND ${condition}`);
  const rows = await client.$queryRaw<{ id: string }[]>`SELECT DISTINCT plan_id AS id FROM (${matches}) own`;
  return rows.map(({ id }) => id);
}

/**
 * The node controller follows each cordon and uncordon with a taint. These are the ids of such changes where the
 * cordon is an evacuation's and matches too, so that its entry stands for both.
 */
export async function cordonEchoes(
  client: Transaction,
  search: Search,
  changes: readonly FoundChange[],
): Promise<Set<string>> {
  const ids = changes.filter(mirrorsCordon).map(({ id }) => id);
  if (ids.length === 0) return new Set();
  const echoes = await client.$queryRaw<{ id: string; cordonId: string }[]>`
    SELECT echo.id, cordon.id AS "cordonId" FROM changes echo,
      LATERAL (
        SELECT id, plan_id FROM changes
        WHERE name = echo.name AND cluster_id = echo.cluster_id AND type = 'cordon' AND sequence < echo.sequence
          AND at BETWEEN echo.at - interval '5 minutes' AND echo.at
        ORDER BY at DESC, sequence DESC LIMIT 1
      ) cordon JOIN plans p ON p.id = cordon.plan_id
    WHERE echo.id = ANY(${ids}::text[]) AND p.method ->> 'strategy' = 'evacuate'`;
  if (echoes.length === 0) return new Set();
  const cordonIds = echoes.map(({ cordonId }) => cordonId);
  const matches = await allMatches(client, search, sql`id = ANY(${cordonIds}::text[])`);
  const rows = await client.$queryRaw<{ id: string }[]>`SELECT id FROM (${matches}) own`;
  const matching = new Set(rows.map(({ id }) => id));
  return new Set(echoes.filter(({ cordonId }) => matching.has(cordonId)).map(({ id }) => id));
}

function mirrorsCordon({ type, planId, keys, effects, fieldManager }: FoundChange): boolean {
  return (
    type === 'taints' &&
    planId === null &&
    keys.join() === cordonTaint.key &&
    effects.join() === cordonTaint.effect &&
    !fieldManager?.startsWith('kubectl')
  );
}
