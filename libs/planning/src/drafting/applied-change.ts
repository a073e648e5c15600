import {
  knownTaint,
  refuse,
  sameTaintIdentity,
  taintsDiffering,
  taintsMissingFrom,
  type Selectors,
  type Subject,
  type Taint,
} from '@taintdeck/scheduling';
import { fieldNames, type EditableFields } from '../fields/fields';
import { differingKeys } from '../fields/selectors';
import { temporaryTaints, withKeys, withTaints } from '../fields/taints';
import type { Step } from '../plan/plan';

/** A change to take back: a step that wrote something, or a change record. */
export interface AppliedChange {
  readonly subject: Subject;
  readonly uid: string;
  readonly before: EditableFields;
  readonly after: EditableFields;
  /** Another state in which it may have left the object. */
  readonly halfway?: EditableFields;
  /** Holding taints that were written on the strength of the right to NoExecute. */
  readonly temporary?: readonly Taint[];
}

/** Only what the step was about: between its two writes, others may have changed other keys. */
export function changeOfStep({ subject, uid, intent, written, status }: Step): AppliedChange[] {
  if (!written) return [];
  if (intent.type === 'workload') return [{ subject, uid, before: written.before, after: written.after }];
  const own = ({ taints = [], cordon }: EditableFields): EditableFields & { taints: Taint[] } => ({
    taints: withKeys(taints, intent.keys),
    ...(intent.cordon && { cordon }),
  });
  const found = own(written.before);
  const before = { ...found, taints: taintsMissingFrom(found.taints, intent.inherited ?? []) };
  const change = { subject, uid, before, after: own(written.after) };
  if (!written.fenced || status === 'applied') return [change];
  const halfway = { taints: withTaints(before.taints, intent.fence) };
  return [{ ...change, halfway, temporary: temporaryTaints(intent) }];
}

interface ChangeRecord extends Pick<AppliedChange, 'subject' | 'uid'> {
  readonly type: string;
  readonly before: unknown;
  readonly after: unknown;
}

export function changeOfRecord({ type, subject, uid, before, after }: ChangeRecord): AppliedChange {
  const change = (field: string, was: unknown, became: unknown): AppliedChange => ({
    subject,
    uid,
    before: { [field]: was },
    after: { [field]: became },
  });
  const [was, became] = [before as Taint[], after as Taint[]];
  const byPeople = (taints: Taint[]): Taint[] => taints.filter((taint) => knownTaint(taint)?.edit !== 'no');
  if (type === 'node-recreated') {
    // The new node keeps all that it came with, and gets back what was lasting on the old one.
    const lost = byPeople(was).filter(
      (taint) => !knownTaint(taint)?.transient && !became.some((other) => sameTaintIdentity(other, taint)),
    );
    return change('taints', lost, []);
  }
  if (!fieldNames.some((name) => name === type)) refuse('change_cannot_be_undone', { type });
  if (type === 'selectors' && differingKeys(before as Selectors, after as Selectors).length === 0)
    refuse('change_of_affinity_only');
  // What a controller changed in the same write is left to it. If that is all, the preview refuses.
  const hasPeoplesEdit = type === 'taints' && byPeople(taintsDiffering(was, became)).length > 0;
  return hasPeoplesEdit ? change(type, byPeople(was), byPeople(became)) : change(type, before, after);
}
