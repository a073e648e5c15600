import {
  changesBetween,
  entriesChangedBy,
  fieldsOf,
  findTarget,
  withEdit,
  type Step,
} from '@taintdeck/planning';
import {
  findingRules,
  groupBy,
  reason,
  subjectKey,
  type ClusterState,
  type Finding,
  type Reason,
} from '@taintdeck/scheduling';

/** A step of a plan that should have been undone. */
export interface LateStep extends Step {
  readonly planId: string;
  readonly problem: Reason;
}

/** One for each object that still has such a step's change. */
export function expiryFindings(state: ClusterState, late: readonly LateStep[]): Finding[] {
  const lingering = late.filter(({ subject, uid, written }) => {
    const target = findTarget(state, subject);
    if (!written || target?.uid !== uid) return false;
    const present = fieldsOf(target);
    return changesBetween(present, withEdit(present, written.after, written.before)).length > 0;
  });
  return [...groupBy(lingering, ({ subject }) => subjectKey(subject)).values()].map((steps) => {
    const [{ subject, problem, planId }] = steps;
    return {
      rule: 'overdue-expiry',
      severity: findingRules['overdue-expiry'],
      subject,
      reason: problem,
      consequence: reason('finding_overdue_expiry_consequence'),
      remedy: reason('finding_overdue_expiry_remedy', { planId }),
      keys: [...new Set(steps.flatMap(({ intent }) => entriesChangedBy(intent).map(({ key }) => key)))],
      causes: steps.map((step) => step.planId),
      fix: null,
    };
  });
}
