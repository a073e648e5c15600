import { describeChange, listsOf, type Change } from '@taintdeck/contract';
import { formatTaint, formatToleration } from '@taintdeck/scheduling';
import { headerRow, section, table } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { counted, subjectName } from '../terminal/wording';

export function changeLines(changes: readonly Change[]): Line[] {
  const rows = changes.map((change) => [
    { text: change.id, tone: 'dim' as const },
    toTheSecond(change.at),
    change.cluster,
    subjectName(change.subject),
    whatOf(change),
    change.actor.name ?? '(outside)',
    { text: notesOf(change).join('; '), tone: change.evictedCount > 0 ? ('red' as const) : ('dim' as const) },
  ]);
  return table([headerRow('ID', 'TIME', 'CLUSTER', 'SUBJECT', 'CHANGE', 'BY', 'NOTE'), ...rows]);
}

export function changeDetailLines(change: Change): Line[] {
  const { at, cluster, subject, actor, planId, evicted } = change;
  const { taints, tolerations } = listsOf(change);
  const side = (title: string, name: 'before' | 'after'): Line[] => {
    const texts = taints?.[name].map(formatTaint) ?? tolerations?.[name].map(formatToleration);
    return texts
      ? section(
          title,
          (texts.length > 0 ? texts : ['none']).map((text) => [text]),
        )
      : [];
  };
  return [
    `${subjectName(subject)} in ${cluster}: ${whatOf(change)}`,
    `At ${toTheSecond(at)}, by ${actor.name ?? 'someone outside Taintdeck'}${planId === null ? '' : `, in the plan ${planId}`}`,
    ...notesOf(change).map((note) => `  ${note}`),
    ...side('Before', 'before'),
    ...side('After', 'after'),
    ...section(
      'Pods evicted',
      evicted.map((pod) => [`${pod.namespace}/${pod.name}`, toTheSecond(pod.at)]),
    ),
  ];
}

const toTheSecond = (instant: string): string => instant.replace(/\.\d+Z$/, 'Z');

function whatOf(change: Change): string {
  const { type, after } = change;
  if (type === 'cordon') return after === true ? 'cordoned' : 'uncordoned';
  const { added, removed } = describeChange(change);
  const edits = [...added.map((text) => `+${text}`), ...removed.map((text) => `-${text}`)];
  const speaksForItself = edits.length > 0 && ['taints', 'tolerations'].includes(type);
  return (speaksForItself ? edits : [type, ...edits]).join(' ');
}

function notesOf({
  type,
  audit,
  earliestAt,
  evictedCount,
  reason,
  approver,
  fieldManager,
  planId,
  cause,
}: Change): string[] {
  return [
    earliestAt && `${type === 'gap' ? 'since' : 'or as early as'} ${toTheSecond(earliestAt)}`,
    evictedCount > 0 && `evicted ${counted(evictedCount, 'pod')}`,
    audit?.uncertain && 'the user is uncertain',
    audit?.impersonatedUser && `acting as ${audit.impersonatedUser}`,
    reason,
    approver && `approved by ${approver}`,
    planId === null && fieldManager && `field manager ${fieldManager}`,
    cause?.message,
  ].filter((note): note is string => Boolean(note));
}
