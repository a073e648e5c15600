import { describeChange, type Change } from '@taintdeck/contract';
import { headerRow } from '../client/output';
import { table } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { counted, subjectName } from '../terminal/wording';

export function changeLines(changes: readonly Change[]): Line[] {
  const rows = changes.map((change) => [
    toTheSecond(change.at),
    change.cluster,
    subjectName(change.subject),
    whatOf(change),
    change.actor.name ?? '(outside)',
    { text: notesOf(change).join('; '), tone: change.evictedCount > 0 ? ('red' as const) : ('dim' as const) },
  ]);
  return table([headerRow('TIME', 'CLUSTER', 'SUBJECT', 'CHANGE', 'BY', 'NOTE'), ...rows]);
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
