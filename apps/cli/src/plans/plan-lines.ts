import {
  actorLabel,
  type HarmDifference,
  type Plan,
  type PlanPreview,
  type PlanStep,
  type PlanSummary,
  type PlanWarning,
} from '@taintdeck/contract';
import { formatToleration, sameTolerations, type Subject, type Toleration } from '@taintdeck/scheduling';
import { impactLines } from '../terminal/impact-lines';
import { headerRow, section, table, type Row } from '../terminal/table';
import type { Line, Span, Tone } from '../terminal/terminal';
import { counted, heading, someOf, subjectName } from '../terminal/wording';
import { aftermathLines } from './aftermath-lines';

const tones = new Map<string, Tone>([
  ['applied', 'green'],
  ['applying', 'cyan'],
  ['awaiting_approval', 'yellow'],
  ['partly_applied', 'yellow'],
  ['stale', 'yellow'],
  ['conflict', 'yellow'],
  ['warning', 'yellow'],
  ['failed', 'red'],
  ['error', 'red'],
]);

const toned = (text: string): Span => ({ text, tone: tones.get(text) });

/** A taint prints as a toleration without an operator does. */
function differenceOf({ subject, before, after, cordon }: PlanStep): string {
  const only = (sign: string, list: readonly Toleration[], other: readonly Toleration[]): string[] =>
    list
      .map(formatToleration)
      .filter((text) => !other.map(formatToleration).includes(text))
      .map((text) => sign + text);
  const parts = [...only('-', before, after), ...only('+', after, before)];
  if (cordon && cordon.before !== cordon.after) parts.push(cordon.after ? 'cordon' : 'uncordon');
  return (
    parts.join('  ') ||
    (subject.kind === 'Node' || sameTolerations(before, after) ? 'no change' : 'reordered')
  );
}

function warningRow({ severity, cluster, subject, count, reason }: PlanWarning): Row {
  const where = [cluster, subject?.name, count > 1 && `and ${count - 1} more`].filter(Boolean).join(' ');
  return [toned(severity), where, reason.message];
}

export function* previewLines(preview: PlanPreview): Generator<Line> {
  const { impact, blockers, warnings, steps, waveCount, omitted } = preview;
  yield* impactLines(impact, { showCluster: new Set(steps.map(({ cluster }) => cluster)).size > 1 });
  if (impact.observedAt !== null)
    yield* ['', [{ text: `Judged on cluster data from ${impact.observedAt}.`, tone: 'dim' }]];
  yield* section('Blockers', blockers.map(warningRow));
  yield* section('Warnings', warnings.map(warningRow));
  yield* section(
    'Changes',
    steps.map((step) => [
      step.cluster,
      subjectName(step.subject),
      ...(waveCount > 1 ? [`wave ${step.wave + 1}`] : []),
      differenceOf(step),
    ]),
  );
  yield* section(
    'Too long to list whole; the counts include them',
    omitted.map(({ list, count }) => [list, `${count} more`]),
  );
}

export function* snippetLines({ snippets }: PlanPreview): Generator<Line> {
  for (const { purpose, title, cluster, text, note } of snippets) {
    yield* heading(`${purpose === 'pool' ? 'To make it last on' : 'The patch for'} ${title} in ${cluster}`);
    if (note) yield [{ text: `  ${note.message}`, tone: 'yellow' }];
    yield* text
      .trimEnd()
      .split('\n')
      .map((line) => `  ${line}`);
  }
}

function growthRows({
  cluster,
  evicted,
  neverReturn,
  stranded,
  budgets,
  pending,
  outages,
  hidden,
  evictions,
  turnedUnknown,
}: HarmDifference): Row[] {
  const each = (subjects: readonly Subject[], text: string): string[] =>
    subjects.map((one) => `${subjectName(one)} ${text}`);
  return [
    ...each(outages, 'would now be down, or down for longer'),
    ...each(pending, 'would now have more Pending pods'),
    ...each(evicted, 'would now lose a pod'),
    ...each(neverReturn, 'would now lose more pods for good'),
    ...each(budgets, 'would now be broken, or lose more pods'),
    ...each(stranded, 'would now have no node'),
    ...(evictions
      ? [`${evictions.now} pods would be deleted, and only ${evictions.shown} were confirmed`]
      : []),
    ...(hidden > 0 ? [`${hidden} more in namespaces that you may not see`] : []),
    ...(turnedUnknown ? ['the impact can no longer be judged'] : []),
  ].map((text) => [cluster, text]);
}

export function drainLines({ draining }: Plan): Line[] {
  return draining.flatMap(({ cluster, remaining, waitingOn }) => [
    `${cluster}: ${counted(remaining, 'pod')} still to drain`,
    ...table(
      waitingOn.map(({ namespace, pod, node, reason }) => [`${namespace}/${pod}`, node, reason.message]),
      '  ',
    ),
  ]);
}

export function progressOf({ progress: { total, ...counts } }: PlanSummary): string {
  return Object.entries(counts)
    .flatMap(([status, count]) => (count > 0 ? `${count} ${status}` : []))
    .join(', ');
}

/** What happened, and where the plan stands. */
export function* resultLines(plan: Plan): Generator<Line> {
  const { steps, evicted, impact } = plan;
  yield* section('Grown since the preview', plan.difference.flatMap(growthRows));
  if (plan.appliedAt !== null) {
    yield* section(
      'Results',
      steps.map(({ cluster, subject, status: result, reason, undone }) => [
        cluster,
        subjectName(subject),
        toned(result),
        (undone ?? reason)?.message ?? '',
      ]),
    );
    yield* drainLines(plan);
    if (impact.counts.evictions + evicted.count > 0)
      yield `Pods deleted so far: ${evicted.count}, of ${impact.counts.evictions} predicted; ${evicted.unpredicted} unpredicted.`;
    yield* aftermathLines(plan);
  }
  yield* ['', ...statusLines(plan)];
}

export function* statusLines(plan: Plan): Generator<Line> {
  const { id, status, outcome, approval, expiry, expiresAt, lateMatches } = plan;
  yield [`Plan ${id}: `, toned(status), ` (${progressOf(plan)})`];
  if (outcome) yield outcome.message;
  if (plan.maxEvictions !== null) yield `It may evict up to ${counted(plan.maxEvictions, 'pod')}.`;
  if (status === 'awaiting_approval') yield* plan.approvalReasons.map(({ message }) => message);
  if (approval)
    yield `${approval.decision} by ${actorLabel(approval.by)}${approval.comment === null ? '' : `: ${approval.comment}`}`;
  if (expiry && expiresAt !== null) yield `Expiry at ${expiresAt}: ${expiry.status}`;
  if (lateMatches.length > 0)
    yield `Matched later, and not included: ${someOf(lateMatches.map(({ name }) => name))}`;
}

export function wholeLines(plan: Plan): Line[] {
  const title = `${plan.reason} (${actorLabel(plan.author)}, ${plan.createdAt})`;
  const mayApprove = plan.actions.some(({ name, refusal }) => name === 'approve' && refusal === null);
  const hint = `To approve what is shown here: taintdeck plans approve ${plan.id} --seen ${plan.updatedAt}`;
  return [
    title,
    ...(plan.expiryProblem ? [[{ text: plan.expiryProblem.message, tone: 'red' } as const]] : []),
    '',
    ...previewLines(plan),
    ...snippetLines(plan),
    ...resultLines(plan),
    ...(mayApprove ? [hint] : []),
  ];
}

export function listLines(plans: readonly PlanSummary[]): Line[] {
  const rows = plans.map(({ id, status, createdAt, author, clusters, progress, impact, reason }): Row => [
    id,
    toned(status),
    createdAt,
    actorLabel(author),
    someOf(clusters),
    String(progress.total),
    impact.complete ? String(impact.counts.evictions) : 'unknown',
    reason,
  ]);
  return table([
    headerRow('ID', 'STATUS', 'CREATED', 'AUTHOR', 'CLUSTERS', 'TARGETS', 'EVICTS', 'REASON'),
    ...rows,
  ]);
}
