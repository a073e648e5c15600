import {
  fieldsOf,
  findTarget,
  lentFence,
  nodeIntent,
  undoTaints,
  undoTolerations,
  withFence,
  withKeys,
  type EditableFields,
  type Intent,
  type Step,
  type Target,
  type Transition,
} from '@taintdeck/planning';
import {
  formatTaint,
  formatToleration,
  reason,
  sameTolerations,
  taintsMissingFrom,
  tolerationEditNotes,
  type NodeRecord,
  type Subject,
  type Taint,
} from '@taintdeck/scheduling';
import type { Observation } from '../observing/observations';
import type { Warning } from '../store/plan-model';
import { draftStep, warning, type DraftStep, type PartDraft } from './draft';

/** A change to take back: a step that wrote something, or a change record. */
export interface Deed extends Transition {
  readonly subject: Subject;
  readonly uid: string;
  /** Another state in which it may have left the taints. */
  readonly halfway?: readonly Taint[];
  /** A fence that was written on the strength of the right to NoExecute. */
  readonly lent?: readonly Taint[];
}

/** Only what the step was about: between a fence and the final taint, others may have changed other keys. */
export function deedOf({ subject, uid, intent, written, status }: Step): Deed[] {
  if (!written) return [];
  if (intent.type === 'workload') return [{ subject, uid, before: written.before, after: written.after }];
  const own = ({ taints = [], cordon }: EditableFields): EditableFields & { taints: Taint[] } => ({
    taints: withKeys(taints, intent.keys),
    ...(intent.cordon && { cordon }),
  });
  const found = own(written.before);
  const before = { ...found, taints: taintsMissingFrom(found.taints, intent.inherited ?? []) };
  const halfway = written.fenced && status !== 'applied' ? withFence(before.taints, intent.fence) : undefined;
  return [{ subject, uid, before, after: own(written.after), halfway, lent: halfway && lentFence(intent) }];
}

export function draftReversal(observation: Observation, deeds: readonly Deed[]): PartDraft {
  const steps: DraftStep[] = [];
  const warnings: Warning[] = [];
  for (const deed of deeds) {
    const known = findTarget(observation.state, deed.subject);
    if (known?.uid !== deed.uid) {
      warnings.push(warning('info', deed.subject, 'revert_target_gone'));
      continue;
    }
    const target = observation.fault && known.kind === 'Node' ? withDeed(known, deed) : known;
    const [intent, notes] =
      target.kind === 'Node' ? nodeReversal(deed, target) : workloadReversal(observation, deed, target);
    steps.push(draftStep(observation, target, intent));
    warnings.push(...notes);
  }
  return { ...observation, steps, choices: [], warnings };
}

/** The last known state may be from before the write. Were it believed, nothing would be undone. */
function withDeed(node: NodeRecord, { before, after }: Deed): NodeRecord {
  const { list: taints } = undoTaints(after.taints ?? [], [before.taints ?? []], node.taints);
  const cordon = before.cordon === after.cordon ? undefined : after.cordon;
  return { ...node, taints, unschedulable: cordon ?? node.unschedulable };
}

function nodeReversal(
  { subject, before, after, halfway, lent = [] }: Deed,
  node: NodeRecord,
): [Intent, Warning[]] {
  const [was, became] = [before.taints ?? [], after.taints ?? []];
  const { list, kept } = undoTaints(was, halfway ? [became, halfway] : [became], node.taints);
  const cordon = before.cordon === after.cordon ? undefined : before.cordon;
  const named = [...taintsMissingFrom(was, became), ...taintsMissingFrom(became, was)];
  const notes = kept.map((taint) =>
    warning(
      'warning',
      subject,
      reason('revert_keeps_later_edit', { entry: formatTaint(taint) }),
      formatTaint(taint),
    ),
  );
  const intent = nodeIntent(node, { taints: list, cordon, named });
  const rights = intent.rights.map((right) =>
    lent.some(({ key, effect }) => key === right.key && effect === right.effect)
      ? { ...right, effect: 'NoExecute' }
      : right,
  );
  return [{ ...intent, rights }, notes];
}

function workloadReversal(
  { state }: Observation,
  { subject, before, after }: Deed,
  target: Target,
): [Intent, Warning[]] {
  const from = fieldsOf(target).tolerations ?? [];
  const { list, kept } = undoTolerations(before.tolerations ?? [], after.tolerations ?? [], from);
  const { editable, notes } = tolerationEditNotes(state, subject, list);
  if (!editable && !sameTolerations(from, list)) {
    return [
      { type: 'workload', from, to: from, named: [] },
      notes.map((note) => warning('warning', subject, note)),
    ];
  }
  const keptNotes = kept.map((entry) =>
    warning('warning', subject, reason('revert_keeps_later_edit', { entry: formatToleration(entry) })),
  );
  return [{ type: 'workload', from, to: list, named: [] }, keptNotes];
}
