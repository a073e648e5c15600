import { reason, type Reason } from '@taintdeck/scheduling';
import { isHeld, notWaiting } from '../plan/maintenance';
import type { Step } from '../plan/plan';
import type { Dated, Effect, LoadedPlan, Outcome } from './events';
import { becomes, refuses } from './outcomes';
import { inPhase, paused, runOf } from './rolling';

type AtNode = Dated<'release' | 'skip'>;

/** A plan that has paused by itself still gives back a node whose hold ends. */
export function goesOnByItself({ status, run, method, steps }: LoadedPlan): boolean {
  if (status !== 'paused') return true;
  return (
    !run?.pause?.by && method.rolling?.until !== 'released' && steps.some(({ phase }) => phase === 'out')
  );
}

export function pause(plan: LoadedPlan, { by, at }: Dated<'pause'>): Outcome {
  const byPerson = { clusterId: null, node: null, wait: null, ...plan.run?.pause, by: by.named };
  return becomes(paused(plan, byPerson, at), { type: 'log', verb: 'paused' });
}

export function resume(plan: LoadedPlan, { by, allowNodesDown, at }: Dated<'resume'>): Outcome {
  const run = runOf(plan);
  // The run goes on under the rights of whoever takes it over.
  const appliedBy = run.pause?.wait?.reason.code.startsWith('applier_') ? by.person : plan.appliedBy;
  return becomes(
    resumed(
      { ...plan, appliedBy, run: { ...run, allowNodesDown: allowNodesDown ?? run.allowNodesDown } },
      at,
    ),
    { type: 'log', verb: 'resumed', details: { allowNodesDown } },
    { type: 'store-growth', grown: plan.running.map(({ clusterId }) => ({ clusterId, growth: null })) },
  );
}

export function release(plan: LoadedPlan, event: AtNode): Outcome {
  return atNode(plan, event, (step) => {
    if (step.phase === 'returning' || step.phase === 'done') return becomes(plan);
    if (step.phase !== 'out') return refuses(plan, reason('node_not_out', { node: event.node }));
    return becomes(withStep(plan, inPhase(step, 'returning', event.at)), logged('released', event));
  });
}

export function skip(plan: LoadedPlan, event: AtNode): Outcome {
  return atNode(plan, event, (step) => {
    const { clusterId, node } = runOf(plan).pause ?? {};
    const pausedHere = clusterId === step.clusterId && node === step.subject.name;
    if (step.phase === 'done')
      return pausedHere ? becomes(resumed(plan, event.at), logged('resumed', event)) : becomes(plan);
    if (!pausedHere && wasJustSkipped(step, event.at)) return becomes(plan);
    // The pods that have left a node are still waited for, unless the node's return is what holds the plan up.
    const abandoned = step.phase === 'returning' || (step.phase === 'out' && pausedHere);
    const skipped = withStep(
      plan,
      inPhase(step, isHeld(step) ? 'returning' : 'done', event.at, {
        ending: { status: 'skipped', reason: reason('step_skipped_by', event.by.named) },
        ...(abandoned && { abandoned }),
      }),
    );
    return becomes(pausedHere ? resumed(skipped, event.at) : skipped, logged('skipped', event));
  });
}

/** A second skip gives the node up, which a double tap or a repeated request must not do. */
function wasJustSkipped({ maintenance }: Step, at: Date): boolean {
  const sinceMs = at.getTime() - Date.parse(maintenance?.since ?? '');
  return maintenance?.ending?.reason?.code === 'step_skipped_by' && sinceMs < 30_000;
}

/** For a cancel: every node that is out comes back. */
export function recalled(plan: LoadedPlan, outcome: Reason, at: Date): LoadedPlan {
  const ending = { status: 'skipped', reason: outcome } as const;
  const steps = plan.steps.map((step) =>
    step.phase === 'emptying' || step.phase === 'out' ? inPhase(step, 'returning', at, { ending }) : step,
  );
  return resumed({ ...plan, steps }, at);
}

/** What it waited for is looked at afresh, with new time limits. */
function resumed(plan: LoadedPlan, at: Date): LoadedPlan {
  const steps = plan.steps.map((step) =>
    step.maintenance?.waitingSince ? { ...step, maintenance: { ...step.maintenance, ...notWaiting } } : step,
  );
  return {
    ...plan,
    steps,
    status: 'applying',
    nextWaveAt: null,
    run: { ...runOf(plan), ...notWaiting, pause: null, attendedAt: at.toISOString() },
  };
}

function atNode(
  plan: LoadedPlan,
  { clusterId, cluster, node }: AtNode,
  take: (step: Step) => Outcome,
): Outcome {
  const step = plan.steps.find((each) => each.clusterId === clusterId && each.subject.name === node);
  if (step) return take(step);
  return {
    plan,
    effects: [],
    refusal: { kind: 'invalid', reason: reason('node_not_in_plan', { cluster, node }) },
  };
}

function withStep(plan: LoadedPlan, changed: Step): LoadedPlan {
  return { ...plan, steps: plan.steps.map((step) => (step.position === changed.position ? changed : step)) };
}

function logged(verb: string, { clusterId, node }: AtNode): Effect {
  return { type: 'log', verb, details: { node }, clusterId };
}
