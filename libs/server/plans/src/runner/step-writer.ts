import { setTimeout as sleep } from 'node:timers/promises';
import type { Collector } from '@taintdeck/fleet';
import type { Attribution } from '@taintdeck/history';
import { KubeError, Refusal, type KubeReader, type KubeWriter, type WriteResult } from '@taintdeck/kube';
import {
  decide,
  fieldsOf,
  findTarget,
  shows,
  type EditableFields,
  type Goal,
  type Step,
  type StepStatus,
  type Target,
  type Written,
} from '@taintdeck/planning';
import { reason, type Reason } from '@taintdeck/scheduling';
import type { LimitFunction } from 'p-limit';
import { patch } from './patch';

export type { Goal };

export interface Cluster {
  readonly collector: Collector;
  readonly reader: KubeReader;
  readonly writer: KubeWriter;
}

/** What the steps of one pass over a cluster share. */
export interface Pass {
  readonly author: Attribution;
  readonly goal: Goal;
  /** Limits the first attempts that the API server has at once. */
  readonly inTurn: LimitFunction;
  /** The same for reads and further attempts, so that a step in trouble does not wait behind all the others. */
  readonly inTurnAgain: LimitFunction;
  /** Once aborted, no write is sent, and a step is left as it is. */
  readonly halted: AbortSignal;
}

const maxLostRaces = 50;
const maxUnanswered = 3;
const throttling = { mostWaits: 3, longestSeconds: 30 };

export function finished(step: Step, status: StepStatus, cause: Reason | null = null): Step {
  return { ...step, status, reason: cause, finishedAt: new Date() };
}

export function confirmed(step: Step): Step {
  return finished({ ...step, written: step.written && { ...step.written, certain: true } }, 'applied');
}

/** The step as it must be on record before its write is sent. Null when there is nothing to write. */
export function attemptOf(step: Step, target: Target | undefined, goal: Goal): Step | null {
  const decision = decide(step, target, goal);
  if (!target || decision.outcome !== 'write') return null;
  return {
    ...step,
    written: writtenBy(step, target, { ...fieldsOf(target), ...decision.after }, goal, false),
  };
}

/**
 * Takes one step to its goal. It starts from the cached object, which the guard makes safe, and reads
 * the real one after every failed guard or unanswered write. It throws when the cluster cannot be read.
 * `note` is told of a write whose fate is unknown, which must not be forgotten if it then throws.
 */
export async function carryOut(
  { collector, reader, writer }: Cluster,
  { author, goal, inTurn, inTurnAgain, halted }: Pass,
  start: Step,
  note: (step: Step) => void,
): Promise<Step> {
  const { subject, uid } = start;
  const read = (): Promise<Target | null> =>
    inTurnAgain(() => reader.read(subject.kind as Target['kind'], subject.namespace, subject.name));
  let step = start;
  let target: Target | null | undefined = findTarget(collector.state(), subject);
  const cached = decide(step, target, goal).outcome;
  if (cached === 'conflict' || (cached === 'reached' && step.written)) target = await read();

  for (let lostRaces = 0, unanswered = 0, waits = 0; lostRaces < maxLostRaces; target = await read()) {
    const decision = decide(step, target, goal);
    if (decision.outcome === 'conflict') return finished(step, 'conflict', decision.reason);
    if (decision.outcome === 'reached' || !target) {
      if (goal === 'fence') return step;
      return step.written ? confirmed(step) : finished(step, 'unchanged');
    }
    const { after } = decision;
    const asRead = target;
    const before = guarded(fieldsOf(asRead), after);
    const send = async (): Promise<WriteResult<Target> | null> =>
      halted.aborted ? null : patch(writer, asRead, after);
    let result: WriteResult<Target> | null;
    try {
      result = await collector.write(
        { subject, uid, author, before, after },
        { inTurn: lostRaces + unanswered + waits > 0 ? inTurnAgain : inTurn, send },
      );
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      if (asksForShortWait(error) && waits++ < throttling.mostWaits) {
        const waitMs = error.retryAfterSeconds * (1000 + Math.random() * 250);
        if (await sleep(waitMs, false, { signal: halted }).catch(() => true)) return step;
        continue;
      }
      if (!error.leavesWriteInDoubt) return finished(step, 'failed', error.reason);
      step = attemptOf(step, asRead, goal) ?? step;
      note(step);
      if (++unanswered === maxUnanswered) return finished(step, 'failed', error.reason);
      continue;
    }
    if (!result) return step;
    if (result.outcome === 'written') return afterWrite(step, asRead, result.record, goal);
    await sleep(Math.random() * Math.min(lostRaces++ * 5, 100));
  }
  return finished(step, 'failed', reason('step_contended'));
}

function asksForShortWait(error: KubeError): error is Refusal {
  return (
    error instanceof Refusal && error.status === 429 && error.retryAfterSeconds <= throttling.longestSeconds
  );
}

function afterWrite(step: Step, asRead: Target, stored: Target, goal: Goal): Step {
  const after = fieldsOf(stored);
  const written = { ...step, written: writtenBy(step, asRead, after, goal, true) };
  if (goal === 'fence') return written;
  return shows(step.intent, after)
    ? finished(written, 'applied')
    : finished(written, 'failed', reason('step_write_altered'));
}

function writtenBy(
  { written }: Step,
  asRead: Target,
  after: EditableFields,
  goal: Goal,
  certain: boolean,
): Written {
  const before = written?.fenced ? written.before : fieldsOf(asRead);
  return { before, after, certain, fenced: goal === 'fence' || (written?.fenced ?? false) };
}

/** Only the facets that a write replaces are tested, so only they are known to have been as read. */
function guarded(asRead: EditableFields, after: EditableFields): EditableFields {
  return Object.fromEntries(Object.entries(asRead).filter(([facet]) => facet in after));
}
