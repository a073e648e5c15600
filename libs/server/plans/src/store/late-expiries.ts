import { expiryProblem, type Plan } from '@taintdeck/planning';
import type { Reason } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import type { ClusterPlan } from './plan-model';
import { clusterPlanOfRow, planOfRow } from './plan-rows';

export interface LateExpiry {
  /** The plan that should have been undone. */
  readonly plan: Plan;
  readonly clusterPlans: readonly ClusterPlan[];
  readonly problem: Reason;
}

export async function lateExpiries(client: Transaction, now: Date): Promise<LateExpiry[]> {
  const open = await client.$queryRaw<{ id: string; reversalId: string | null }[]>`
    SELECT p.id, r.id AS "reversalId" FROM plans p LEFT JOIN plans r ON r.id = p.expiry_plan_id
    WHERE p.expiry_status IN ('scheduled', 'started') AND p.expires_at <= ${now}
      AND (r.id IS NULL OR r.status NOT IN ('applied', 'cancelled')) ORDER BY p.expires_at, p.id`;
  if (open.length === 0) return [];
  const rows = await client.plan.findMany({
    where: { id: { in: open.flatMap(({ id, reversalId }) => [id, reversalId ?? id]) } },
    include: { clusterPlans: { omit: { preview: true } } },
  });
  return open.flatMap(({ id, reversalId }) => {
    const [row, reversal] = [id, reversalId].map((wanted) => rows.find((each) => each.id === wanted));
    const problem = row && expiryProblem(planOfRow(row), reversal && planOfRow(reversal), now);
    return problem
      ? { plan: planOfRow(row), clusterPlans: row.clusterPlans.map(clusterPlanOfRow), problem }
      : [];
  });
}
