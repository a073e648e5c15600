import {
  actorLabel,
  brokeGlass,
  describeChange,
  textsOf,
  type Change,
  type Landings,
} from '@taintdeck/contract';
import { formatTaint } from '@taintdeck/scheduling';
import { headerRow, section, table, type Row } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { counted, heading, subjectName, toTheSecond } from '../terminal/wording';

export const changeHeader = headerRow('ID', 'TIME', 'CLUSTER', 'SUBJECT', 'CHANGE', 'BY', 'NOTE');

export function changeLines(changes: readonly Change[]): Line[] {
  return table([changeHeader, ...changes.map((change) => changeRow(change))]);
}

export function changeRow(change: Change, subject = subjectName(change.subject)): Row {
  return [
    { text: change.id, tone: 'dim' },
    toTheSecond(change.at),
    change.cluster,
    subject,
    whatOf(change),
    actorOf(change) ?? '(outside)',
    { text: notesOf(change).join('; '), tone: change.evictedCount > 0 ? 'red' : 'dim' },
  ];
}

export function changeDetailLines(change: Change): Line[] {
  const { at, cluster, subject, planId, evicted } = change;
  const side = (title: string, name: 'before' | 'after'): Line[] => {
    const texts = textsOf(change)?.[name];
    return texts
      ? section(
          title,
          (texts.length > 0 ? texts : ['none']).map((text) => [text]),
        )
      : [];
  };
  return [
    `${subjectName(subject)} in ${cluster}: ${whatOf(change)}`,
    `At ${toTheSecond(at)}, by ${actorOf(change) ?? 'someone outside Taintdeck'}${planId === null ? '' : `, in the plan ${planId}`}`,
    ...notesOf(change).map((note) => `  ${note}`),
    ...side('Before', 'before'),
    ...side('After', 'after'),
    ...section(
      'Pods evicted',
      evicted.map((pod) => [`${pod.namespace}/${pod.name}`, toTheSecond(pod.at)]),
    ),
    ...(change.landings ? landingLines(change.landings) : []),
  ];
}

function landingLines({ until, unknown, workloads }: Landings): Line[] {
  const rows = workloads.map(({ subject, pod, at, taints }) => [
    subjectName(subject),
    `first pod ${pod}`,
    toTheSecond(at),
    `had been kept off by ${taints.map(formatTaint).join(', ')}`,
  ]);
  const notes = [
    unknown && `${rows.length > 0 ? 'There may be more.' : 'Unknown.'} ${unknown.message}`,
    !unknown &&
      rows.length === 0 &&
      'Nothing that the taint had kept off, in the namespaces that you may see.',
    until &&
      `The node ${Date.parse(until) > Date.now() ? 'is' : 'was'} followed until ${toTheSecond(until)}.`,
  ];
  return [
    ...heading('Landed afterwards'),
    ...table(rows, '  '),
    ...notes.flatMap((note) => (note ? `  ${note}` : [])),
  ];
}

export function whatOf(change: Change): string {
  const { type, after } = change;
  if (type === 'cordon') return after === true ? 'cordoned' : 'uncordoned';
  const { added, removed } = describeChange(change);
  const edits = [...added.map((text) => `+${text}`), ...removed.map((text) => `-${text}`)];
  const speaksForItself = edits.length > 0 && ['taints', 'tolerations'].includes(type);
  return (speaksForItself ? edits : [type, ...edits]).join(' ');
}

export function actorOf({ actor }: Change): string | null {
  return actor.name && actorLabel({ ...actor, name: actor.name });
}

function notesOf(change: Change): string[] {
  const { type, audit, earliestAt, evictedCount, reason, fieldManager, cause } = change;
  const { author, approvedBy, planId, unconfirmedPlanId, landings } = change;
  return [
    change.sample && 'made up',
    earliestAt && `${type === 'gap' ? 'since' : 'or as early as'} ${toTheSecond(earliestAt)}`,
    evictedCount > 0 && `evicted ${counted(evictedCount, 'pod')}`,
    change.evictionsUnknown && 'evictions unknown',
    landings && landings.count > 0 && `${counted(landings.count, 'workload')} landed afterwards`,
    landings?.unknown && (landings.count > 0 ? 'more may have landed' : 'landings unknown'),
    audit?.uncertain && 'the user is uncertain',
    audit?.role ? `through ${audit.role}` : audit?.kubernetesUser && `through ${audit.kubernetesUser}`,
    audit?.impersonatedUser && `acting as ${audit.impersonatedUser}`,
    reason,
    author && actorLabel(author) !== actorOf(change) && `written by ${actorLabel(author)}`,
    approvedBy && `${brokeGlass(change) ? 'glass broken' : 'approved'} by ${actorLabel(approvedBy)}`,
    unconfirmedPlanId && `perhaps by the plan ${unconfirmedPlanId}`,
    planId === null && fieldManager && `field manager ${fieldManager}`,
    cause?.message,
  ].filter((note): note is string => Boolean(note));
}
