import type { TolerationEditInput } from '@taintdeck/contract';
import { fieldsOf, findTarget, type Target, type WorkloadIntent } from '@taintdeck/planning';
import { DomainError } from '@taintdeck/platform';
import {
  applyTolerationEdit,
  reason,
  subjectOf,
  tolerationsMissingFrom,
  validateTolerations,
  type Toleration,
} from '@taintdeck/scheduling';
import type { Observation } from '../observing/observations';
import type { Warning } from '../store/plan-model';
import { draftStep, warning, type DraftStep } from './draft';

export function checkTolerationEdit({ add = [], remove = [], set }: TolerationEditInput): void {
  if ((set !== undefined) === add.length + remove.length > 0) {
    throw new DomainError('invalid', 'plan_needs_one_toleration_form');
  }
}

/** Gathers the toleration edits of one cluster, in order, into one step for each workload. */
export class WorkloadWishes {
  readonly warnings: Warning[] = [];
  private readonly intents = new Map<Target, WorkloadIntent>();

  constructor(private readonly observation: Observation) {}

  /** False when the cluster has no such workload. */
  add(edit: TolerationEditInput): boolean {
    const { state } = this.observation;
    const subject = subjectOf(edit);
    const target = findTarget(state, subject);
    if (!target) {
      this.warnings.push(
        warning('warning', subject, reason('plan_workload_not_here', { kind: edit.kind, name: edit.name })),
      );
      return false;
    }
    const from = fieldsOf(target).tolerations ?? [];
    const earlier = this.intents.get(target) ?? { to: from, named: [] };
    const [add, remove] = [(edit.add ?? []).map(asStored), (edit.remove ?? []).map(asStored)];
    const to = applyTolerationEdit(earlier.to, edit.set ? { set: edit.set.map(asStored) } : { add, remove });
    const [problem] = validateTolerations(tolerationsMissingFrom(to, from), state.settings);
    if (problem) throw new DomainError('invalid', problem.reason);
    this.intents.set(target, { type: 'workload', from, to, named: [...earlier.named, ...add, ...remove] });
    return true;
  }

  steps(): DraftStep[] {
    return [...this.intents].map(([target, intent]) => draftStep(this.observation, target, intent));
  }
}

/** The API server leaves out empty text. */
function asStored(toleration: Toleration): Toleration {
  return Object.fromEntries(Object.entries(toleration).filter(([, value]) => value !== ''));
}
