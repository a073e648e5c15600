import { reason, type Reason } from '@taintdeck/scheduling';
import { isOutstanding, restsOnApproval, type Person, type Step } from '../plan/plan';
import type { Dated, LoadedPlan, Outcome, StartCheck } from './events';
import { outlasted, sourceRanAgain } from './family';
import { becomes, ended, refuses, send } from './outcomes';
import { advancePlan, failSteps } from './running';

export function start(plan: LoadedPlan, { type, by, check, at }: Dated<'apply' | 'retry'>): Outcome {
  if (plan.expiresAt && plan.expiresAt <= at) return refuses(plan, 'plan_expired');
  if (sourceRanAgain(plan)) return refuses(ended(plan, 'stale', reason('revert_outrun'), at), 'plan_stale');
  if (check.assessed.some(({ growth }) => growth)) {
    const stale = ended(plan, 'stale', reason('plan_stale'), at);
    return refuses(stale, 'plan_stale', { type: 'store-growth', grown: check.assessed });
  }
  if (check.blocked) return refuses(plan, 'plan_blocked');
  const needed = approvalNeeded(plan, check);
  if (needed.length > 0 && !plan.approval) {
    const held = { ...plan, status: 'awaiting_approval', approvalReasons: needed } as const;
    return refuses(plan.status === held.status ? plan : held, 'approval_required');
  }
  if (check.overlap) return refuses(plan, check.overlap);

  // A colleague's review that a later rule has come to need binds the expiry as any approval does.
  const binding = needed.length > 0 && plan.approvalReasons.length === 0;
  const started = run(binding ? { ...plan, approvalReasons: needed } : plan, by.person, at, {
    assessed: check.assessed.map(({ clusterId }) => clusterId),
    // With waves, a cluster has until its turn to come back.
    unreachable: plan.method.waves ? [] : check.unreachable,
  });
  const verb = type === 'apply' ? 'applied' : 'retried';
  return becomes(started.plan, ...started.effects, { type: 'log', verb, details: { reason: plan.reason } });
}

/** A start that nobody is there to ask for. */
export function launch(plan: LoadedPlan, { assessed, at }: Dated<'launch'>): Outcome {
  return run(plan, plan.author, at, { assessed, unreachable: [] });
}

/** A refresh that prolongs an approved plan needs approval as that one did, however little it writes itself. */
function approvalNeeded(plan: LoadedPlan, { approvalReasons }: StartCheck): readonly Reason[] {
  if (plan.origin === 'expiry' && plan.approvalReasons.length === 0) return [];
  if (approvalReasons.length > 0) return approvalReasons;
  const inherited = outlasted(plan).find(restsOnApproval)?.approvalReasons ?? [];
  return inherited.filter(({ code }) => code !== 'approval_lapsed');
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
      ? { ...step, status: 'pending', reason: null, finishedAt: null }
      : step;
  let started: LoadedPlan = {
    ...plan,
    steps: plan.steps.map(again),
    status: 'applying',
    appliedBy,
    appliedAt: plan.appliedAt ?? at,
    finishedAt: null,
    outcome: null,
    expiryStatus: expiresAt && 'scheduled',
  };
  for (const { clusterId, fault } of unreachable)
    started = failSteps(started, (step) => step.clusterId === clusterId, fault, at);
  const advanced = advancePlan(started, at, assessed);
  const prolonged = expiresAt
    ? outlasted(plan).map(({ id }) => send(id, { type: 'move-expiry', expiresAt }))
    : [];
  return becomes(advanced.plan, { type: 'watch-workloads' }, ...prolonged, ...advanced.effects);
}
