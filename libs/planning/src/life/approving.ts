import { reason, sameValue, type Reason } from '@taintdeck/scheduling';
import { isLapse, restsOnApproval } from '../plan/plan';
import type { ApprovalCheck, Dated, LoadedPlan, Outcome } from './events';
import { outlasted } from './family';
import { becomes } from './outcomes';

const isRule = ({ code }: Reason): boolean => code === 'approval_rule_met';

/** The approval rules, or the labels that they go by, have changed. */
export function recheck(plan: LoadedPlan, { check, seenAt }: Dated<'recheck'>): Outcome {
  // A plan that nobody has asked to apply does not call for an approver because of a new rule.
  const concerned = plan.status === 'awaiting_approval' || plan.approval !== null;
  return concerned && plan.updatedAt <= seenAt ? underRules(plan, check) : becomes(plan);
}

/** Holds a plan for the approval that today's rules ask for, and for no other. */
export function underRules(plan: LoadedPlan, check: ApprovalCheck): Outcome {
  const needed = approvalNeeded(plan, check);
  const { approval, approvalReasons } = plan;
  // An expiry or a pool rule's plan that would do harm waits for a person, whatever the rules.
  const own = approvalReasons.filter((one) => !isRule(one) && !isLapse(one));
  if (approval) {
    if (needed.length === 0 || !check.approverBarred) return becomes(plan);
    const lapse = reason('approval_outgrown', check.approverBarred);
    return becomes(
      { ...plan, status: 'awaiting_approval', approval: null, approvalReasons: [lapse, ...own, ...needed] },
      {
        type: 'log',
        verb: 'approval-lapsed',
        details: { approver: approval.by.name, rules: namesOf(needed) },
      },
    );
  }
  if (needed.length > 0) {
    const reasons = [...approvalReasons.filter((one) => !isRule(one)), ...needed];
    const isHeld = plan.status === 'awaiting_approval' && sameValue(reasons, approvalReasons);
    return becomes(isHeld ? plan : { ...plan, status: 'awaiting_approval', approvalReasons: reasons });
  }
  if (plan.status !== 'awaiting_approval' || own.length === approvalReasons.length) return becomes(plan);
  return becomes(
    { ...plan, status: own.length > 0 ? 'awaiting_approval' : 'planned', approvalReasons: own },
    { type: 'log', verb: 'approval-no-longer-needed', details: { rules: namesOf(approvalReasons) } },
  );
}

/** A refresh that prolongs an approved plan needs approval as that one did, however little it writes itself. */
export function approvalNeeded(plan: LoadedPlan, { approvalReasons }: ApprovalCheck): readonly Reason[] {
  if (plan.origin === 'expiry' && plan.approvalReasons.length === 0) return [];
  if (approvalReasons.length > 0) return approvalReasons;
  return outlasted(plan).find(restsOnApproval)?.approvalReasons.filter(isRule) ?? [];
}

function namesOf(reasons: readonly Reason[]): unknown[] {
  return reasons.filter(isRule).map(({ params }) => params.name);
}
