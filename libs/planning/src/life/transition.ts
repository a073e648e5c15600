import { reason } from '@taintdeck/scheduling';
import { waveCountOf } from '../plan/phases';
import { directly, type Plan, type Step } from '../plan/plan';
import type { Action, Dated, EventType, LoadedPlan, Outcome, Sender } from './events';
import { revertedBy } from './family';
import { becomes, refuses } from './outcomes';
import { rules, type Rule } from './rules';
import { refusalTo } from './senders';

export const actions: readonly Action[] = [
  'apply',
  'approve',
  'reject',
  'break-glass',
  'cancel',
  'retry',
  'revert',
  'refresh',
  'extend',
  'pause',
  'resume',
  'release',
  'skip',
];

export type NewPlan = Pick<Plan, 'id' | 'reason' | 'origin' | 'author' | 'createdAt'> &
  Partial<
    Pick<
      Plan,
      | 'sourcePlanId'
      | 'sourceChangeId'
      | 'leavesSome'
      | 'poolRule'
      | 'method'
      | 'approval'
      | 'approvalReasons'
      | 'startAt'
      | 'expiresAt'
      | 'writers'
    >
  >;

export function newPlan(fields: NewPlan, steps: readonly Step[]): Plan {
  return {
    status: fields.approvalReasons?.length ? 'awaiting_approval' : 'planned',
    sourcePlanId: null,
    sourceChangeId: null,
    leavesSome: false,
    poolRule: null,
    method: directly,
    writers: [],
    appliedBy: null,
    approval: null,
    approvalReasons: [],
    outcome: null,
    run: null,
    startAt: null,
    wave: 0,
    waveCount: waveCountOf(steps),
    nextWaveAt: null,
    expiresAt: null,
    expiryStatus: fields.expiresAt ? 'unarmed' : null,
    expiryPlanId: null,
    updatedAt: fields.createdAt,
    appliedAt: null,
    finishedAt: null,
    ...fields,
  };
}

/** The only code that changes the status of a plan or a step. What it leaves as it was keeps its identity. */
export function transition(plan: LoadedPlan, event: Dated): Outcome {
  if ('by' in event) {
    const answer = answerBeforehand(plan, event.type, event.by);
    if (answer) return answer;
    if (event.seenAt && event.seenAt.getTime() !== plan.updatedAt.getTime())
      return refuses(plan, 'plan_changed_meanwhile');
  } else if (!takes(plan, event.type)) return becomes(plan);

  const outcome = (rules[event.type] as Rule<EventType>).take(plan, event);
  if (Object.keys(changedFields(plan, outcome.plan)).length === 0) return outcome;
  // It serves as the plan's version, so no two changes share one.
  const updatedAt = new Date(Math.max(event.at.getTime(), plan.updatedAt.getTime() + 1));
  return { ...outcome, plan: { ...outcome.plan, updatedAt } };
}

/** The answer to an action that is refused or repeated, which needs no look at a cluster. Null for any other. */
export function answerBeforehand(plan: LoadedPlan, action: Action, sender: Sender): Outcome | null {
  const forbidden = refusalTo(sender, action, plan);
  if (forbidden) return { plan, effects: [], refusal: { kind: 'forbidden', reason: forbidden } };
  if (rules[action].unlessReverted && revertedBy(plan)) return refuses(plan, 'plan_reverted');
  if (rules[action].repeats?.(plan)) return becomes(plan);
  if (takes(plan, action)) return null;
  const { status } = plan;
  const starts = action === 'apply' || action === 'retry';
  return refuses(
    plan,
    starts && status === 'stale' ? 'plan_stale' : reason('plan_action_closed', { action, status }),
  );
}

/** Those worth offering, which leaves out the review of a plan that needs none. */
export function openActions(plan: LoadedPlan): Action[] {
  return actions.filter(
    (action) => takes(plan, action) && (action !== 'approve' || plan.status !== 'planned'),
  );
}

/** Of the plan itself, without its steps. */
export function changedFields(before: LoadedPlan, after: LoadedPlan): Partial<Plan> {
  const isOwn = (name: string): boolean => !['steps', 'running', 'family'].includes(name);
  return Object.fromEntries(
    Object.entries(after).filter(([name, value]) => isOwn(name) && value !== before[name as keyof Plan]),
  );
}

function takes(plan: LoadedPlan, type: EventType): boolean {
  const rule = rules[type];
  if (rule.unlessReverted && revertedBy(plan)) return false;
  return rule.from.includes(plan.status) && (rule.when?.(plan) ?? true);
}
