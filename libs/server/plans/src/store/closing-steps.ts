import type { Plan, Step } from '@taintdeck/planning';
import { Prisma, type Transaction } from '@taintdeck/store';

export interface ClosingStep extends Pick<
  Step,
  'uid' | 'intent' | 'planned' | 'written' | 'status' | 'phase' | 'finishedAt'
> {
  readonly planId: string;
  readonly planStatus: Plan['status'];
  readonly strategy: Plan['method']['strategy'];
  readonly planFinishedAt: Date | null;
  /** A rolling plan has found the node closed, by its own write or by somebody else's. */
  readonly closed: boolean;
}

/**
 * The node steps of plans that close nodes before they move pods, where the plan is under way or has ended since then.
 * A lone evacuation leaves its nodes closed, so it has an instant of its own.
 */
export function closingSteps(
  client: Transaction,
  clusterId: string,
  since: { readonly any: Date; readonly evacuation: Date },
): Promise<ClosingStep[]> {
  const endedSince = Prisma.sql`CASE WHEN p.method ->> 'strategy' = 'evacuate' AND p.method -> 'rolling' IS NULL
    THEN ${since.evacuation}::timestamptz ELSE ${since.any}::timestamptz END`;
  return client.$queryRaw<ClosingStep[]>`
    SELECT s.uid, s.intent, s.planned, s.written, s.status, s.phase, s.finished_at AS "finishedAt",
      s.maintenance -> 'baseline' IS NOT NULL AS closed,
      p.id AS "planId", p.status AS "planStatus", p.method ->> 'strategy' AS strategy, p.finished_at AS "planFinishedAt"
    FROM plans p JOIN plan_steps s ON s.plan_id = p.id
    WHERE (p.status IN ('applying', 'paused') OR (
        p.status IN ('applied', 'partly_applied', 'failed', 'stale', 'cancelled')
        AND p.updated_at > ${since.evacuation} AND p.finished_at > ${endedSince}))
      AND (p.method ->> 'strategy' <> 'direct' OR p.method ->> 'fenceFirst' = 'true')
      AND s.cluster_id = ${clusterId} AND s.kind = 'Node'
      AND (s.phase IS NULL OR (s.phase <> 'waiting' AND COALESCE(s.finished_at > ${since.any}, true)))
    ORDER BY p.id, s.position`;
}
