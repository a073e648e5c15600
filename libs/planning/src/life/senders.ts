import { reason, type Reason } from '@taintdeck/scheduling';
import { restsOnApproval, writersOf, type Plan } from '../plan/plan';
import { isSamplePerson, isSamplePlan } from '../plan/sample';
import type { Action, Sender } from './events';
import type { Related } from './family';

/** Why this sender may not do that, whatever the plan's status. */
export function refusalTo(sender: Sender, action: Action, plan: Related): Reason | null {
  if (isSamplePlan(plan) && !isSamplePerson(sender.person)) return reason('plan_is_sample');
  switch (action) {
    case 'break-glass':
      return sender.holds('admin') ? null : reason('role_required', { role: 'admin' });
    case 'approve':
      return refusalToApprove(sender, plan);
    case 'reject':
      return sender.lacks('approve') ?? refusalToDropExpiry(sender, plan);
    case 'cancel':
      // Whoever asked for a change may always call it off.
      if (isAuthor(sender, plan) && sender.holds('edit')) return null;
      return sender.lacks('edit') ?? refusalToDropExpiry(sender, plan);
    case 'retry':
      return sender.lacks('edit') ?? refusalToRetime(sender, plan);
    default:
      return sender.lacks('edit');
  }
}

/** An approval is for a length of time too. */
export function refusalToProlong(sender: Sender, plan: Related): Reason | null {
  const approved = [plan, ...plan.family.filter(({ appliedAt }) => appliedAt !== null)].filter(
    (each) => each.expiresAt !== null && restsOnApproval(each),
  );
  const mayProlong = (each: Plan): boolean =>
    mayBreakGlassAgain(sender, each) ||
    (refusalToApprove(sender, each) ?? refusalToApprove(sender, plan)) === null;
  return approved.every(mayProlong) ? null : reason('expiry_needs_approver');
}

/** It is for a start time as well, which a retry drops. A window still holds. */
function refusalToRetime(sender: Sender, plan: Plan): Reason | null {
  if (!plan.startAt || plan.method.rolling?.window || !restsOnApproval(plan)) return null;
  return mayBreakGlassAgain(sender, plan) || !refusalToApprove(sender, plan)
    ? null
    : reason('retry_needs_approver');
}

function mayBreakGlassAgain(sender: Sender, { approval }: Plan): boolean {
  return approval?.decision === 'break-glass' && sender.holds('admin');
}

function refusalToApprove(sender: Sender, plan: Plan): Reason | null {
  return writersOf(plan).includes(sender.person.principalId)
    ? reason('approval_of_own_plan')
    : sender.lacks('approve');
}

/** To call off an expiry is to put it off for good. */
function refusalToDropExpiry(sender: Sender, plan: Related): Reason | null {
  return plan.origin === 'expiry' ? refusalToProlong(sender, plan) : null;
}

function isAuthor({ person }: Sender, { author }: Plan): boolean {
  return person.type === author.type && person.id === author.id;
}
