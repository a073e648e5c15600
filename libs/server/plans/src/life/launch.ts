import type { Person } from '@taintdeck/planning';
import type { Reason } from '@taintdeck/scheduling';
import { Prisma, type Transaction } from '@taintdeck/store';
import type { StoredPlan } from '../store/plan-model';
import { finishSteps, settle } from './settle';
import { updatePlan } from '../store/plan-rows';
import { prolongSource } from './source-plan';

export interface Launch {
  readonly by: Person;
  /** The clusters whose harm has just been judged on fresh state. */
  readonly judged: readonly string[];
  /** The clusters whose steps fail at once, and why. */
  readonly unreachable: ReadonlyMap<string, Reason>;
}

/** Hands a plan to the executors, with its failed and skipped steps to do again. Needs the plan's lock. */
export async function launch(
  transaction: Transaction,
  plan: StoredPlan,
  { by, judged, unreachable }: Launch,
): Promise<void> {
  await transaction.planStep.updateMany({
    where: { planId: plan.id, status: { in: ['failed', 'skipped'] } },
    data: { status: 'pending', reason: Prisma.DbNull, finishedAt: null },
  });
  await transaction.$executeRaw`
    UPDATE plan_parts SET drain = drain || '{"remaining": 0, "waitingOn": []}'
    WHERE plan_id = ${plan.id} AND drain IS NOT NULL`;
  await transaction.planPart.updateMany({ where: { planId: plan.id }, data: { watchedSince: new Date() } });
  for (const [clusterId, fault] of unreachable)
    await finishSteps(transaction, plan.id, clusterId, 'failed', fault);
  const started = {
    status: 'applying',
    appliedBy: by,
    appliedAt: plan.appliedAt ?? new Date(),
    finishedAt: null,
    outcome: null,
    expiryStatus: plan.expiresAt && 'scheduled',
  } as const;
  await updatePlan(transaction, plan.id, started);
  await prolongSource(transaction, plan);
  await settle(transaction, { ...plan, ...started }, judged);
}
