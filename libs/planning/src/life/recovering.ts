import { reason } from '@taintdeck/scheduling';
import { changesBetween } from '../fields/fields';
import { shows } from '../intent/intent';
import { isUnderWay, type Step, type Written } from '../plan/plan';
import type { Dated, FoundWrite, LoadedPlan, Outcome } from './events';
import { becomes } from './outcomes';

/**
 * Brings the steps of one cluster into line with the writes that are on record. The object's present state
 * proves nothing: somebody may have made the same edit, or have undone ours, which is then not made again.
 */
export function recover(plan: LoadedPlan, { clusterId, writes, at }: Dated<'recover'>): Outcome {
  const steps = plan.steps.map((step) => {
    const open = isUnderWay(plan) && step.finishedAt === null && step.phase !== 'waiting';
    if (step.clusterId !== clusterId || !(open || isInDoubt(step))) return step;
    const own = writes.filter(({ uid }) => uid === step.uid);
    const found = (proof: FoundWrite['proof']): FoundWrite | undefined =>
      own.findLast((write) => write.proof === proof);
    const [recorded, unanswered, unconfirmed] = [found('recorded'), found('open'), found('unconfirmed')];
    const known = recorded ? writtenBy(step, recorded, true) : isInDoubt(step) ? null : step.written;

    // A node that is being evacuated has its pods to move after the write.
    const mayEnd = open && !(plan.method.strategy === 'evacuate' && step.intent.type === 'node');
    if (mayEnd && recorded && completes(step, recorded))
      return { ...step, written: known, status: 'applied', reason: null, finishedAt: at } as const;
    if (mayEnd && unconfirmed && !known && completes(step, unconfirmed)) {
      // An expiry will leave it alone, which somebody must be told.
      const status = plan.expiresAt ? 'conflict' : 'unchanged';
      return { ...step, written: null, status, reason: reason('step_unconfirmed'), finishedAt: at } as const;
    }
    if (open && step.maintenance && unconfirmed && !known && completes(step, unconfirmed)) {
      // The node has its turn, but nothing will open it again.
      const ending = { status: 'conflict', reason: reason('step_unconfirmed_stays') } as const;
      return { ...step, written: null, maintenance: { ...step.maintenance, ending } };
    }
    // A write that was to give the node back counts only once it is known to have.
    const inDoubt = unanswered && (step.phase !== 'returning' || !known);
    const written = inDoubt ? writtenBy({ ...step, written: known }, unanswered, false) : known;
    return written === step.written ? step : { ...step, written };
  });
  return becomes({ ...plan, steps });
}

export function isInDoubt({ written }: Step): boolean {
  return written?.certain === false;
}

function completes({ intent, planned }: Step, { after }: FoundWrite): boolean {
  const expected = changesBetween(planned.before, planned.after);
  return expected.every(({ type }) => type in after) && shows(intent, after);
}

function writtenBy({ intent, written }: Step, { before, after }: FoundWrite, certain: boolean): Written {
  const earlier = written?.certain ? written : undefined;
  return {
    before: { ...before, ...earlier?.before },
    after: { ...earlier?.after, ...after },
    certain,
    fenced: intent.type === 'node' && intent.fence.length > 0,
  };
}
