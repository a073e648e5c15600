import { reason, sameValue, type Reason } from '@taintdeck/scheduling';
import {
  isHeld,
  notWaiting,
  type Ending,
  type Maintenance,
  type NodePhase,
  type Pause,
  type Run,
  type Wait,
  type Waiting,
} from '../plan/maintenance';
import { waveCountOf } from '../plan/phases';
import type { Step } from '../plan/plan';
import { openingAt } from '../plan/window';
import type { Dated, LoadedPlan, NodeReport, Outcome } from './events';
import { becomes } from './outcomes';

const listedWaits = 10;
/** How often a runner's presence is noted, and the absence that is more than a restart or a failover. */
const attendanceMs = { noted: 60_000, lost: 900_000 };

export function runOf({ run, method }: LoadedPlan): Run {
  return run ?? { ...notWaiting, pause: null, allowNodesDown: method.rolling?.allowNodesDown ?? false };
}

export function attended(plan: LoadedPlan, at: Date): LoadedPlan {
  return { ...plan, run: { ...runOf(plan), attendedAt: at.toISOString() } };
}

/** A run does not carry on by itself long after its time, nor from a backup. */
export function attend(plan: LoadedPlan, { at }: Dated<'attend'>): Outcome {
  const since = runOf(plan).attendedAt;
  if (since === undefined) return becomes(halted(plan, reason('wait_restored'), at));
  const absentMs = at.getTime() - Date.parse(since);
  if (absentMs < attendanceMs.noted) return becomes(plan);
  // Nobody looks at a plan that waits for its window.
  if (absentMs < attendanceMs.lost || plan.nextWaveAt) return becomes(attended(plan, at));
  return becomes(halted(plan, reason('wait_interrupted', { since }), at));
}

/** Takes the first of the batches out, and numbers the others behind it. */
export function takeBatch(plan: LoadedPlan, { batches, at }: Dated<'batch'>): Outcome {
  const timed = withWindow(plan, at);
  const waveOf = new Map(
    batches.flatMap((batch, index) => batch.map((position) => [position, plan.wave + index])),
  );
  const named = plan.steps.filter(({ position }) => waveOf.has(position));
  // A node that was skipped since the batches were chosen leaves them as safe as they were.
  const chosen = named.filter(({ phase }) => phase === 'waiting');
  const clusterId = chosen[0]?.clusterId;
  if (
    timed.status !== 'applying' ||
    timed.nextWaveAt ||
    !plan.running.some((one) => one.clusterId === clusterId)
  )
    return becomes(timed);

  const others = plan.steps.filter((step) => step.clusterId !== clusterId && step.wave > plan.wave);
  const shift = plan.wave + batches.length - (others.toSorted((a, b) => a.wave - b.wave)[0]?.wave ?? 0);
  const later = new Set(shift === 0 ? [] : others);
  const steps = plan.steps.map((step): Step => {
    if (later.has(step)) return { ...step, wave: step.wave + shift };
    const wave = step.phase === 'waiting' ? waveOf.get(step.position) : undefined;
    if (wave === plan.wave) return inPhase({ ...step, wave }, 'emptying', at, { takenAt: at.toISOString() });
    // One that has dropped out stays with the last batch of its cluster.
    const kept =
      wave ??
      (step.clusterId === clusterId ? Math.min(step.wave, plan.wave + batches.length - 1) : step.wave);
    return kept === step.wave ? step : { ...step, wave: kept };
  });
  return becomes({ ...timed, steps, waveCount: waveCountOf(steps), run: { ...runOf(plan), ...notWaiting } });
}

/** Notes what the runner has seen, and pauses the plan for whatever it has waited for too long. */
export function takeProgress(
  plan: LoadedPlan,
  { clusterId, nodes, waits, grown, at }: Dated<'progress'>,
): Outcome {
  const reports = new Map(nodes.map((report) => [report.position, report]));
  const steps = plan.steps.map((step) => {
    const report = reports.get(step.position);
    return report ? withReport(plan, step, report, at) : step;
  });
  const run = withWaits(runOf(plan), waits, at);
  const noted = { ...plan, steps, run: sameValue(run, plan.run) ? plan.run : run };
  if (plan.status === 'paused') return becomes(noted);

  const { drainTimeoutSeconds, rolling } = plan.method;
  const recoverySeconds = rolling?.recoveryTimeoutSeconds ?? 0;
  const overdue = [
    { node: null, wait: overdueIn(run, recoverySeconds, at) },
    ...steps.filter(isHeld).map(({ subject, phase, maintenance }) => ({
      node: subject.name,
      wait: overdueIn(
        maintenance ?? notWaiting,
        phase === 'emptying' ? drainTimeoutSeconds : recoverySeconds,
        at,
      ),
    })),
  ].find(({ wait }) => wait);
  if (!overdue)
    return becomes(
      plan.outcome || steps.some((step) => step.wave === plan.wave && step.maintenance?.takenAt)
        ? noted
        : withWindow(noted, at),
    );
  const node = overdue.node ?? overdue.wait?.reason.params.node;
  const stalled = paused(
    noted,
    { ...overdue, node: node === undefined ? null : String(node), clusterId, by: null },
    at,
  );
  return grown ? becomes(stalled, { type: 'store-growth', grown: [grown] }) : becomes(stalled);
}

export function paused(plan: LoadedPlan, pause: Omit<Pause, 'at'>, at: Date): LoadedPlan {
  return {
    ...plan,
    status: 'paused',
    nextWaveAt: null,
    run: { ...runOf(plan), pause: { ...pause, at: at.toISOString() } },
  };
}

/** Paused for a cause that lies in no cluster. */
function halted(plan: LoadedPlan, cause: Reason, at: Date): LoadedPlan {
  return paused(
    plan,
    { by: null, clusterId: null, node: null, wait: { reason: cause, patience: 'none' } },
    at,
  );
}

export function inPhase(step: Step, phase: NodePhase, at: Date, notes: Partial<Maintenance> = {}): Step {
  const maintenance = { zone: null, ...step.maintenance, ...notes, ...notWaiting, since: at.toISOString() };
  if (phase !== 'done') return { ...step, phase, maintenance };
  const ending: Ending = maintenance.ending ?? { status: 'applied', reason: null };
  return { ...step, phase, maintenance, ...ending, finishedAt: at };
}

/** Between batches: makes the plan wait for its window, and pause if the one that it waited for has gone by. */
function withWindow(plan: LoadedPlan, at: Date): LoadedPlan {
  const { nextWaveAt, method } = plan;
  const window = method.rolling?.window;
  if (!window) return plan;
  if (nextWaveAt && openingAt(window, nextWaveAt).closes <= at)
    return halted(plan, reason('wait_window_missed', { opened: nextWaveAt.toISOString() }), at);
  const { opens } = openingAt(window, at);
  if (opens <= at) return { ...plan, nextWaveAt: null };
  return opens.getTime() === nextWaveAt?.getTime()
    ? plan
    : { ...plan, nextWaveAt: opens, run: { ...runOf(plan), ...notWaiting } };
}

/** A paused plan calls no node empty, and a node is not done while it has the edit, unless a person has given it up. */
function withReport(plan: LoadedPlan, step: Step, report: NodeReport, at: Date): Step {
  const { position: _position, from, to, waits = [], written = step.written, ...notes } = report;
  if (!step.maintenance || step.phase === 'done') return step;
  // A person may have moved the node on meanwhile, but what has been written must still be taken back.
  const known = sameValue(written, step.written) ? step : { ...step, written };
  if (step.phase !== from) return known;
  const isEarly =
    to === 'out' ? plan.status === 'paused' : to === 'done' && written && !step.maintenance.abandoned;
  const moves = to && !isEarly;
  if (moves) return inPhase(known, to, at, to === 'out' ? { ...notes, emptiedAt: at.toISOString() } : notes);
  const maintenance = withWaits({ ...step.maintenance, ...(!to && notes) }, waits, at);
  return sameValue(maintenance, step.maintenance) ? known : { ...known, maintenance };
}

function withWaits<Holder extends Waiting>(holder: Holder, waits: readonly Wait[], at: Date): Holder {
  const limited = waits.some(({ patience }) => patience !== 'endless');
  return {
    ...holder,
    waits: waits.slice(0, listedWaits),
    waitingSince: limited ? (holder.waitingSince ?? at.toISOString()) : null,
  };
}

function overdueIn({ waits, waitingSince }: Waiting, limitSeconds: number, at: Date): Wait | null {
  const isUp = waitingSince !== null && at.getTime() - Date.parse(waitingSince) >= limitSeconds * 1000;
  return waits.find(({ patience }) => patience === 'none' || (patience === 'limited' && isUp)) ?? null;
}
