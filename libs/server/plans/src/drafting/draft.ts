import {
  decide,
  fieldsOf,
  type EditableFields,
  type Intent,
  type Step,
  type Target,
} from '@taintdeck/planning';
import { poolLabelOf, poolOf, reason, subjectOf, type Reason, type Subject } from '@taintdeck/scheduling';
import type { Observation } from '../observing/observations';
import type { NodeChoice, Warning } from '../store/plan-model';

export type DraftStep = Omit<Step, 'position' | 'wave'>;

/** What is wanted in one cluster, before it has been previewed. */
export interface PartDraft extends Observation {
  readonly steps: readonly DraftStep[];
  readonly choices: readonly NodeChoice[];
  readonly warnings: readonly Warning[];
}

export function draftStep({ cluster, state }: Observation, target: Target, intent: Intent): DraftStep {
  const decision = decide({ intent, uid: target.uid, written: null }, target);
  const before: EditableFields = fieldsOf(target);
  return {
    clusterId: cluster.id,
    subject: subjectOf(target),
    uid: target.uid,
    pool: target.kind === 'Node' ? poolOf(target, poolLabelOf(state)) : null,
    labels: target.kind === 'Node' ? target.labels : {},
    intent,
    planned: { before, after: decision.outcome === 'write' ? { ...before, ...decision.after } : before },
    written: null,
    status: decision.outcome === 'write' ? 'pending' : 'unchanged',
    reason: null,
    finishedAt: null,
  };
}

export function warning(
  severity: Warning['severity'],
  subject: Subject | null,
  cause: Reason | string,
  taint: string | null = null,
): Warning {
  return { severity, subject, count: 1, taint, reason: typeof cause === 'string' ? reason(cause) : cause };
}
