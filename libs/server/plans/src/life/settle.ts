import {
  firstBehindCanary,
  isWaiting,
  type Plan,
  type PlanStatus,
  type StepStatus,
} from '@taintdeck/planning';
import { reason, type Reason } from '@taintdeck/scheduling';
import { storableJson, type Transaction } from '@taintdeck/store';
import { lockPlan, readSteps, updatePlan } from '../store/plan-rows';
import { isOutrun } from './source-plan';

const statusAfterStop = new Map<string, PlanStatus>([
  ['plan_cancelled_by', 'cancelled'],
  ['plan_window_ended', 'cancelled'],
  ['plan_stale', 'stale'],
]);

/**
 * Once no cluster is busy, hands the next wave to its executors or ends the plan. Needs the plan's lock.
 * `judged` names the clusters whose harm has just been judged on fresh state.
 */
export async function settle(
  transaction: Transaction,
  plan: Plan,
  judged?: readonly string[],
): Promise<void> {
  const planId = plan.id;
  if ((await transaction.planPart.count({ where: { planId, active: true } })) > 0) return;
  const has = async (status: StepStatus): Promise<boolean> =>
    (await transaction.planStep.count({ where: { planId, status } })) > 0;
  const unfinished = await transaction.planStep.groupBy({
    by: ['wave', 'clusterId'],
    where: { planId, finishedAt: null },
    orderBy: { wave: 'asc' },
  });
  const { waves } = plan.method;
  const failed = await has('failed');
  const outcome = plan.outcome ?? (waves && failed && unfinished.length > 0 ? reason('wave_failed') : null);

  if (unfinished[0] && !outcome) {
    const { wave } = unfinished[0];
    await replaceLostCanary(transaction, plan, wave);
    for (const { clusterId } of unfinished.filter((group) => group.wave === wave)) {
      const judgedAt = judged?.includes(clusterId) ? new Date() : null;
      await transaction.planPart.updateMany({
        where: { planId, clusterId },
        data: { active: true, judgedAt },
      });
    }
    const pauseMs = judged ? 0 : (waves?.pauseSeconds ?? 0) * 1000;
    await updatePlan(transaction, planId, {
      wave,
      nextWaveAt: pauseMs > 0 ? new Date(Date.now() + pauseMs) : null,
    });
    return;
  }
  const cutShort = await has('pending');
  const flawless = !cutShort && !failed && !(await has('conflict'));
  const byResults = flawless ? 'applied' : (await has('applied')) ? 'partly_applied' : 'failed';
  const status = (cutShort && statusAfterStop.get(outcome?.code ?? '')) || byResults;
  await conclude(transaction, planId, status, flawless ? null : outcome);
  if (
    flawless &&
    plan.origin === 'revert' &&
    plan.sourcePlanId !== null &&
    !(await isOutrun(transaction, plan))
  )
    await cancelExpiry(transaction, plan.sourcePlanId);
}

async function replaceLostCanary(transaction: Transaction, plan: Plan, wave: number): Promise<void> {
  const planId = plan.id;
  const canary = plan.method.waves?.canary ?? 0;
  const unwritten = { planId, wave: wave - 1, status: { in: ['conflict', 'unchanged'] } };
  if (canary === 0 || (await transaction.planStep.count({ where: unwritten })) === 0) return;
  const behind = firstBehindCanary(await readSteps(transaction, { planId }), wave, canary);
  if (!behind) return;
  await transaction.planStep.updateMany({
    where: { planId, position: { gte: behind.position } },
    data: { wave: { increment: 1 } },
  });
  await updatePlan(transaction, planId, { waveCount: plan.waveCount + 1 });
}

/** Only once a revert has done all of its work: one that is forgotten, or fails, must not leave the taint for good. */
async function cancelExpiry(transaction: Transaction, planId: string): Promise<void> {
  const { expiryStatus, expiryPlanId } = await lockPlan(transaction, planId);
  const waiting = expiryPlanId !== null && isWaiting(await lockPlan(transaction, expiryPlanId));
  if (waiting) await conclude(transaction, expiryPlanId, 'cancelled', reason('plan_superseded'));
  if (waiting || expiryStatus === 'scheduled')
    await updatePlan(transaction, planId, { expiryStatus: 'cancelled' });
}

export async function conclude(
  transaction: Transaction,
  planId: string,
  status: PlanStatus,
  outcome: Reason | null,
): Promise<void> {
  await finishSteps(transaction, planId, null, 'skipped', outcome);
  await updatePlan(transaction, planId, { status, outcome, finishedAt: new Date(), nextWaveAt: null });
}

/** Ends every unfinished step, or those of one cluster. A skipped step that would change nothing stays so. */
export async function finishSteps(
  transaction: Transaction,
  planId: string,
  clusterId: string | null,
  status: 'skipped' | 'failed',
  cause: Reason | null,
): Promise<void> {
  await transaction.$executeRaw`
    UPDATE plan_steps SET finished_at = now(),
      status = CASE WHEN status = 'pending' OR ${status} = 'failed' THEN ${status} ELSE status END,
      reason = CASE WHEN status = 'pending' OR ${status} = 'failed' THEN ${storableJson(cause)}::jsonb END
    WHERE plan_id = ${planId} AND finished_at IS NULL AND cluster_id = coalesce(${clusterId}::text, cluster_id)`;
}
