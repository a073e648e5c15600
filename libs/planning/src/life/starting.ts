import { quoting, reason } from '@taintdeck/scheduling';
import { notBegun } from '../plan/maintenance';
import { isOutstanding, type Person, type Step } from '../plan/plan';
import { firstOpenInstant, openingAt } from '../plan/window';
import { approvalNeeded, underRules } from './approving';
import type { Dated, LoadedPlan, Outcome, StartCheck } from './events';
import { outlasted, revertedBy, sourceRanAgain } from './family';
import { becomes, ended, refuses, send } from './outcomes';
import { attended } from './rolling';
import { advancePlan, failSteps } from './running';
import { startGraceMs, tooLate } from './state';

export function start(plan: LoadedPlan, { type, by, check, at }: Dated<'apply' | 'retry'>): Outcome {
  const log = {
    type: 'log',
    verb: type === 'apply' ? 'applied' : 'retried',
    details: { reason: plan.reason },
  } as const;
  // A retry is for now, whenever the plan was first to start.
  const asked = type === 'retry' && plan.startAt ? { ...plan, startAt: null } : plan;
  const { startAt, method } = asked;
  const late = tooLate(asked, at);
  if (late) return refuses(plan, late);
  const due = firstOpenInstant(method.rolling?.window, startAt && startAt > at ? startAt : at);
  const waits = type === 'apply' && due > at;
  const cleared = clear(asked, waits ? { ...check, held: null } : check, at);
  if (cleared.refusal) return cleared;
  if (waits) {
    const scheduled = {
      ...cleared.plan,
      status: 'scheduled',
      appliedBy: by.person,
      nextWaveAt: due,
    } as const;
    return becomes(scheduled, ...cleared.effects, {
      ...log,
      verb: 'scheduled',
      details: { ...log.details, startAt: due },
    });
  }
  const started = runChecked(cleared.plan, by.person, check, at);
  return becomes(started.plan, ...cleared.effects, ...started.effects, log);
}

/** The start of a scheduled plan. Nobody is there to be refused, so what would refuse it ends it. */
export function begin(plan: LoadedPlan, { noticedAt, check, barred, at }: Dated<'begin'>): Outcome {
  const { nextWaveAt: due, appliedBy, method } = plan;
  if (!due || !appliedBy || due > at) return becomes(plan);
  const window = method.rolling?.window;
  const isLate = window
    ? openingAt(window, due).closes <= at
    : noticedAt.getTime() - due.getTime() > startGraceMs;
  if (isLate)
    return becomes(ended(plan, 'failed', reason('start_missed', { startAt: due.toISOString() }), at));
  // A rolling plan pauses for another's expiry instead, so that a person can skip that one node.
  const found = method.rolling ? { ...check, overlap: null } : check;
  const cleared = barred ? refuses(plan, barred) : clear(plan, found, at);
  if (cleared.plan.status === 'stale') return becomes(cleared.plan, ...cleared.effects);
  if (cleared.refusal) {
    // The cause can name a node of one cluster, and each cluster's steps are shown to its own readers.
    const outcome = quoting(reason('start_refused'), cleared.refusal.reason);
    return becomes({ ...ended(plan, 'failed', reason('step_not_started'), at), outcome });
  }
  return runChecked(cleared.plan, appliedBy, check, at);
}

/** Refuses a plan that must not start as things are. */
function clear(plan: LoadedPlan, check: StartCheck, at: Date): Outcome {
  if (plan.expiresAt && plan.expiresAt <= at) return refuses(plan, 'plan_expired');
  if (revertedBy(plan)) return refuses(plan, 'plan_reverted');
  if (sourceRanAgain(plan)) return refuses(ended(plan, 'stale', reason('revert_outrun'), at), 'plan_stale');
  if (check.assessed.some(({ growth }) => growth)) {
    const stale = ended(plan, 'stale', reason('plan_stale'), at);
    return refuses(stale, 'plan_stale', { type: 'store-growth', grown: check.assessed });
  }
  if (check.blocked) return refuses(plan, 'plan_blocked');
  if (check.forbidden) return refuses(plan, check.forbidden);
  const needed = approvalNeeded(plan, check);
  const { plan: ruled, effects } = underRules(plan, check);
  if (needed.length > 0 && !ruled.approval) return refuses(ruled, 'approval_required', ...effects);
  const overlap = check.overlap ?? check.held;
  if (overlap) return refuses(plan, overlap);
  // A colleague's review that a later rule has come to need binds the expiry as any approval does.
  const binding = needed.length > 0 && plan.approvalReasons.length === 0;
  return becomes(binding ? { ...ruled, approvalReasons: needed } : ruled, ...effects);
}

function runChecked(plan: LoadedPlan, appliedBy: Person, check: StartCheck, at: Date): Outcome {
  return run(plan, appliedBy, at, {
    assessed: check.assessed.map(({ clusterId }) => clusterId),
    // With waves or batches, a cluster has until its turn to come back.
    unreachable: (plan.method.waves ?? plan.method.rolling) ? [] : check.unreachable,
  });
}

/** A start that nobody is there to ask for. */
export function launch(plan: LoadedPlan, { assessed, at }: Dated<'launch'>): Outcome {
  return run(plan, plan.author, at, { assessed, unreachable: [] });
}

function run(
  plan: LoadedPlan,
  appliedBy: Person,
  at: Date,
  { assessed, unreachable }: Pick<StartCheck, 'unreachable'> & { readonly assessed: readonly string[] },
): Outcome {
  const { expiresAt } = plan;
  const again = (step: Step): Step =>
    step.finishedAt && isOutstanding(step)
      ? {
          ...step,
          status: 'pending',
          reason: null,
          finishedAt: null,
          ...(step.maintenance && notBegun(step.maintenance.zone)),
        }
      : step;
  let started: LoadedPlan = {
    ...plan,
    steps: plan.steps.map(again),
    status: 'applying',
    appliedBy,
    appliedAt: plan.appliedAt ?? at,
    finishedAt: null,
    outcome: null,
    nextWaveAt: null,
    expiryStatus: expiresAt && 'scheduled',
  };
  if (plan.method.rolling) started = attended(started, at);
  for (const { clusterId, fault } of unreachable)
    started = failSteps(started, (step) => step.clusterId === clusterId, fault, at);
  const advanced = advancePlan(started, at, assessed);
  const prolonged = expiresAt
    ? outlasted(plan).map(({ id }) => send(id, { type: 'move-expiry', expiresAt }))
    : [];
  return becomes(advanced.plan, { type: 'watch-workloads' }, ...prolonged, ...advanced.effects);
}
