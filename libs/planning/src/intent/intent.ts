import {
  cordonTaint,
  formatTaint,
  formatToleration,
  reason,
  sameTaints,
  sameTolerations,
  tolerationsMissingFrom,
  type ControllerRecord,
  type NodeRecord,
  type PodRecord,
  type Reason,
  type Subject,
} from '@taintdeck/scheduling';
import { fieldsOf, type EditableFields } from '../fields/fields';
import { decideNode, nodeShows, taintsChangedBy, type NodeIntent, type NodeStage } from './node-intent';
import { decideWorkload, workloadShows, type WorkloadIntent } from './workload-intent';

export type Intent = NodeIntent | WorkloadIntent;
export type Target = NodeRecord | ControllerRecord | PodRecord;

export type Decision =
  | { readonly outcome: 'reached' }
  | { readonly outcome: 'conflict'; readonly reason: Reason }
  /** `after` holds only the facets to write. */
  | { readonly outcome: 'write'; readonly after: EditableFields };

/** The one judgement of what a step does to its target as it is now: previews and writes both use it. */
export function decide(
  {
    intent,
    uid,
    written,
  }: { readonly intent: Intent; readonly uid: string; readonly written: object | null },
  target: Target | null | undefined,
  goal: NodeStage['goal'] = 'final',
): Decision {
  if (!target) return { outcome: 'conflict', reason: reason('step_target_gone') };
  if (target.uid !== uid) return { outcome: 'conflict', reason: reason('step_target_recreated') };
  const { taints = [], cordon = false, tolerations = [] } = fieldsOf(target);
  return intent.type === 'node'
    ? decideNode(intent, { taints, unschedulable: cordon }, { goal, mayBeFenced: written !== null })
    : decideWorkload(intent, tolerations);
}

/** Whether the facets given hold what the intent asked for, whatever else they hold. */
export function shows(intent: Intent, facets: EditableFields): boolean {
  if (intent.type === 'node') return nodeShows(intent, facets);
  return !facets.tolerations || workloadShows(intent, facets.tolerations);
}

export function changesAnything(intent: Intent): boolean {
  if (intent.type === 'workload') return !sameTolerations(intent.from, intent.to);
  return !sameTaints(intent.from, intent.to) || intent.cordon?.from !== intent.cordon?.to;
}

/** The keys and effects that it changes. An empty one, from a toleration, stands for all. */
export function entriesChangedBy(intent: Intent): { key: string; effect: string }[] {
  if (intent.type === 'node') {
    const { add, remove } = taintsChangedBy(intent);
    return [...add, ...remove, ...(intent.cordon?.from === intent.cordon?.to ? [] : [cordonTaint])];
  }
  const { from, to } = intent;
  const differing = [...tolerationsMissingFrom(to, from), ...tolerationsMissingFrom(from, to)];
  const moved = to.filter((entry, index) => !sameTolerations([entry], from.slice(index, index + 1)));
  return (differing.length > 0 ? differing : moved).map(({ key = '', effect = '' }) => ({ key, effect }));
}

/** In kubectl's words, as far as it has any. */
export function briefOf({
  intent,
  subject,
}: {
  readonly intent: Intent;
  readonly subject: Subject;
}): string[] {
  if (intent.type === 'node') {
    const { add, remove } = taintsChangedBy(intent);
    const { cordon } = intent;
    return [
      ...add.map(formatTaint),
      ...remove.map(({ key, effect }) => `${key}:${effect}-`),
      ...(cordon && cordon.from !== cordon.to ? [cordon.to ? 'cordon' : 'uncordon'] : []),
    ];
  }
  const edits = [
    ...tolerationsMissingFrom(intent.to, intent.from).map((entry) => `+${formatToleration(entry)}`),
    ...tolerationsMissingFrom(intent.from, intent.to).map((entry) => `-${formatToleration(entry)}`),
  ];
  return [[`${subject.kind} ${subject.namespace ?? ''}/${subject.name}`, ...edits].join(' ')];
}
