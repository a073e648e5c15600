import { holdsRole } from '@taintdeck/access';
import { isWaiting, restsOnApproval, type Plan, type Step } from '@taintdeck/planning';
import { DomainError, type Actor } from '@taintdeck/platform';
import { reason, type Reason } from '@taintdeck/scheduling';
import type { States, WholePlan } from '../store/plan-model';
import { refusalOf, type Demands } from './plan-rights';

type Judged = { readonly plan: Plan } & Omit<Demands, 'method'>;
type IsOpen = (plan: Plan, steps: readonly Step[]) => boolean;

const awaitsApproval: IsOpen = ({ status }) => status === 'awaiting_approval';

/** In which states each action is open. */
const actions = {
  apply: isWaiting,
  approve: awaitsApproval,
  reject: awaitsApproval,
  'break-glass': awaitsApproval,
  cancel: (plan) => isWaiting(plan) || plan.status === 'applying',
  retry: ({ status }, steps) =>
    (status === 'failed' || status === 'partly_applied') &&
    steps.some((step) => step.status === 'failed' || step.status === 'skipped'),
  revert: ({ status }, steps) => status !== 'applying' && steps.some(({ written }) => written !== null),
  refresh: ({ status }) => status !== 'applying' && status !== 'applied',
  extend: (plan) => plan.expiryStatus === 'scheduled' || (plan.expiryStatus === 'unarmed' && isWaiting(plan)),
} satisfies Record<string, IsOpen>;

export type Action = keyof typeof actions;

export function openActions({ plan, steps }: WholePlan): Action[] {
  return (Object.keys(actions) as Action[]).filter((action) => actions[action](plan, steps));
}

export function requireOpen(action: Action, plan: Plan, steps: readonly Step[]): void {
  if (actions[action](plan, steps)) return;
  throw new DomainError('conflict', 'plan_action_closed', { action, status: plan.status });
}

export function actionRefusal(
  actor: Actor,
  action: Action,
  { plan, parts, steps }: Judged,
  states: States,
): Reason | null {
  if (action === 'break-glass')
    return holdsRole(actor, 'admin') ? null : reason('role_required', { role: 'admin' });
  const deciding = action === 'approve' || action === 'reject';
  if (action === 'approve' && actor.principalId === plan.author.principalId)
    return reason('approval_of_own_plan');
  // Whoever asked for a change may always call it off.
  if (
    action === 'cancel' &&
    actor.type === plan.author.type &&
    actor.id === plan.author.id &&
    holdsRole(actor, 'edit')
  ) {
    return null;
  }
  return refusalOf(actor, deciding ? 'approve' : 'edit', { method: plan.method, parts, steps }, states);
}

/** An approval is for a length of time too. Who broke glass could do so again. */
export function mayProlong(actor: Actor, judged: Judged, states: States): boolean {
  if (!restsOnApproval(judged.plan)) return true;
  const may = (action: Action): boolean => actionRefusal(actor, action, judged, states) === null;
  return may('approve') || (judged.plan.approval?.decision === 'break-glass' && may('break-glass'));
}

export function requireAllowed(actor: Actor, action: Action, judged: Judged, states: States): void {
  const refusal = actionRefusal(actor, action, judged, states);
  if (refusal) throw new DomainError('forbidden', refusal);
}
