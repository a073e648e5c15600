import type { LoadedPlan } from '@taintdeck/planning';
import { Prisma, type Transaction } from '@taintdeck/store';
import type { StoredPlan, WholePlan } from './plan-model';
import { planOfRow, readPreviewedClusterPlans, readSteps } from './plan-rows';

const familyIds = (id: string): Prisma.Sql => Prisma.sql`
  WITH RECURSIVE family AS (
    SELECT id, source_plan_id FROM plans WHERE id = ${id}
    UNION SELECT p.id, p.source_plan_id FROM family f
      JOIN plans p ON p.id = f.source_plan_id OR p.source_plan_id = f.id)
  SELECT id FROM family`;

/** An event can pass to any plan of the family. Oldest first, so that no two wait for each other. */
export async function lockFamily(transaction: Transaction, id: string): Promise<void> {
  await transaction.$queryRaw`
    SELECT 1 FROM plans WHERE id = ANY (ARRAY(${familyIds(id)})) ORDER BY created_at, id FOR NO KEY UPDATE`;
}

/** With the plan itself. */
export async function readFamily(client: Transaction, id: string): Promise<StoredPlan[]> {
  const ids = (await client.$queryRaw<{ id: string }[]>(familyIds(id))).map((row) => row.id);
  return (await client.plan.findMany({ where: { id: { in: ids } } })).map(planOfRow);
}

/** The reverts and expiries that came of these plans, and those that came of them in turn. */
export async function readReversals(client: Transaction, ids: readonly string[]): Promise<StoredPlan[]> {
  if (ids.length === 0) return [];
  const where = { sourcePlanId: { in: [...ids] }, origin: { in: ['revert', 'expiry'] } };
  const found = (await client.plan.findMany({ where })).map(planOfRow);
  return [
    ...found,
    ...(await readReversals(
      client,
      found.map(({ id }) => id),
    )),
  ];
}

/** The plan is read first, so that its steps are never behind its status. */
export async function readWholePlan(client: Transaction, id: string): Promise<WholePlan | null> {
  const family = await readFamily(client, id);
  const plan = family.find((each) => each.id === id);
  if (!plan) return null;
  const [clusterPlans, steps] = await Promise.all([
    readPreviewedClusterPlans(client, { planId: id }),
    readSteps(client, { planId: id }),
  ]);
  return { plan, clusterPlans, steps, family: family.filter((each) => each !== plan) };
}

export function loadedOf({
  plan,
  clusterPlans,
  steps,
  family,
}: Omit<WholePlan, 'clusterPlans'> & {
  readonly clusterPlans: readonly Pick<
    WholePlan['clusterPlans'][number],
    'clusterId' | 'active' | 'assessedAt'
  >[];
}): LoadedPlan {
  const running = clusterPlans
    .filter(({ active }) => active)
    .map(({ clusterId, assessedAt }) => ({ clusterId, assessedAt }));
  return { ...plan, steps, running, family };
}
