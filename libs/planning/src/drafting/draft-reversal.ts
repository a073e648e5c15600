import {
  reason,
  sameTaintIdentity,
  sameValue,
  taintsDiffering,
  workloadEditNotes,
  type ClusterState,
  type NodeRecord,
  type Reason,
} from '@taintdeck/scheduling';
import { warning, type Warning } from '../assess/warning';
import { editableFields, fieldNames, fieldsOf, type EditableFields } from '../fields/fields';
import type { Intent } from '../fields/intent';
import { differingKeys } from '../fields/selectors';
import { findTarget, type Target } from '../intent/find-target';
import { changesAnything } from '../intent/intent';
import { nodeIntent } from '../intent/node-intent';
import type { AppliedChange } from './applied-change';
import { draftStep, type ClusterDraft, type DraftStep, type ObservedCluster } from './draft';

/** Takes changes back out of a cluster as it is now, and keeps later edits. */
export function draftReversal(observed: ObservedCluster, changes: readonly AppliedChange[]): ClusterDraft {
  const steps: DraftStep[] = [];
  const warnings: Warning[] = [];
  for (const change of changes) {
    const { subject } = change;
    const known = findTarget(observed.state, subject);
    if (known?.uid !== change.uid) {
      warnings.push(warning('info', subject, 'revert_target_gone'));
      continue;
    }
    const target = observed.fault && known.kind === 'Node' ? withChange(known, change) : known;
    const { fields, kept } = undone(change, target);
    const { intent, refusals } =
      target.kind === 'Node'
        ? { intent: nodeReversal(change, target, fields), refusals: null }
        : workloadReversal(observed.state, change, fieldsOf(target), fields);
    if (!sameValue(change.before.selectors?.requiredAffinity, change.after.selectors?.requiredAffinity))
      warnings.push(warning('warning', subject, 'revert_keeps_affinity'));
    steps.push(draftStep(observed, target, intent));
    for (const note of refusals ?? []) warnings.push(warning('warning', subject, note));
    for (const entry of refusals ? [] : kept) {
      const taint = target.kind === 'Node' ? entry : null;
      warnings.push(warning('warning', subject, reason('revert_keeps_later_edit', { entry }), taint));
    }
  }
  return { steps, choices: [], warnings, leavesSome: warnings.some(({ severity }) => severity !== 'info') };
}

function undone(
  { before, after, halfway }: AppliedChange,
  target: Target,
): { fields: EditableFields; kept: string[] } {
  const fields: Record<string, unknown> = { ...fieldsOf(target) };
  const kept = fieldNames.flatMap((name) => {
    if (before[name] === undefined || after[name] === undefined) return [];
    const others = halfway?.[name] === undefined ? [] : [halfway[name]];
    const result = editableFields[name].undo(before[name], [after[name], ...others], fields[name]);
    fields[name] = result.value;
    return result.kept;
  });
  return { fields, kept };
}

/** The last known state may be from before the write. Were it believed, nothing would be undone. */
function withChange(node: NodeRecord, { subject, uid, before, after }: AppliedChange): NodeRecord {
  const { taints = [], cordon = false } = undone({ subject, uid, before: after, after: before }, node).fields;
  return { ...node, taints, unschedulable: cordon };
}

function nodeReversal(
  { before, after, temporary = [] }: AppliedChange,
  node: NodeRecord,
  { taints = [], cordon }: EditableFields,
): Intent {
  const [was, became] = [before.taints ?? [], after.taints ?? []];
  const named = taintsDiffering(was, became);
  const intent = nodeIntent(node, {
    taints,
    cordon: before.cordon === after.cordon ? undefined : cordon,
    named,
  });
  const rights = intent.rights.map(({ key, effect }) => {
    const isTemporary = effect !== null && temporary.some((twin) => sameTaintIdentity(twin, { key, effect }));
    return { key, effect: isTemporary ? 'NoExecute' : effect };
  });
  return { ...intent, rights };
}

function workloadReversal(
  state: ClusterState,
  { subject }: AppliedChange,
  { tolerations: from = [], selectors: present }: EditableFields,
  { tolerations: to = [], selectors: wanted }: EditableFields,
): { intent: Intent; refusals: readonly Reason[] | null } {
  const edit = present && wanted && { from: present, to: wanted, keys: differingKeys(present, wanted) };
  const intent: Intent = {
    type: 'workload',
    from,
    to,
    named: [],
    ...(edit?.keys.length && { selectors: edit }),
  };
  if (!changesAnything(intent)) return { intent, refusals: null };
  const { editable, notes } = workloadEditNotes(state, {
    subject,
    tolerations: to,
    nodeSelector: wanted?.nodeSelector,
  });
  return editable
    ? { intent, refusals: null }
    : { intent: { type: 'workload', from, to: from, named: [] }, refusals: notes };
}
