import { restsOnApproval, type Plan } from '@taintdeck/planning';
import type { Reason } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import type { StoredPlan } from '../store/plan-model';
import { lockPlan, updatePlan } from '../store/plan-rows';

/** Whether this is a revert whose source has run again since, and so may have written more than it undoes. */
export async function isOutrun(
  transaction: Transaction,
  { origin, sourcePlanId, createdAt }: Plan,
): Promise<boolean> {
  if (origin !== 'revert' || sourcePlanId === null) return false;
  const { finishedAt } = await lockPlan(transaction, sourcePlanId);
  return finishedAt === null || finishedAt > createdAt;
}

/** The plan that this one refreshes, if its expiry would lift early what both of them ask for. */
async function outlastedBy(
  transaction: Transaction,
  { origin, sourcePlanId, expiresAt }: StoredPlan,
): Promise<StoredPlan | null> {
  if (origin !== 'edit' || sourcePlanId === null || expiresAt === null) return null;
  const source = await lockPlan(transaction, sourcePlanId);
  return source.expiryStatus === 'scheduled' && source.expiresAt && source.expiresAt < expiresAt
    ? source
    : null;
}

/** A refresh that prolongs an approved plan needs approval as that one did, however little it writes itself. */
export async function inheritedApprovalReasons(
  transaction: Transaction,
  plan: StoredPlan,
): Promise<readonly Reason[]> {
  const source = await outlastedBy(transaction, plan);
  return source && restsOnApproval(source)
    ? source.approvalReasons.filter(({ code }) => code !== 'approval_lapsed')
    : [];
}

export async function prolongSource(transaction: Transaction, plan: StoredPlan): Promise<void> {
  const source = await outlastedBy(transaction, plan);
  if (source) await updatePlan(transaction, source.id, expiringAt(source, plan.expiresAt));
}

export function expiringAt({ input }: StoredPlan, expiresAt: Date | null): Partial<StoredPlan> {
  return { expiresAt, input: input && { ...input, expiresAt: expiresAt?.toISOString() } };
}
