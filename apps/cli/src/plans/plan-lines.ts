import {
  actorLabel,
  type HarmDifference,
  type Plan,
  type PlanPreview,
  type PlanSummary,
  type PlanWarning,
} from '@taintdeck/contract';
import type { Subject } from '@taintdeck/scheduling';
import { impactLines } from '../terminal/impact-lines';
import { headerRow, section, table, type Row } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { comingTime, counted, heading, someOf, subjectName } from '../terminal/wording';
import { aftermathLines } from './aftermath-lines';
import { withConsentFlag } from './consent';
import { batchOf, nodeLines, phaseCounts, runLines } from './run-lines';
import { batchLines, scheduleLines, type Schedule } from './schedule-lines';
import { differenceOf, spansClusters, toned } from './step-words';
import { waysOnLines } from './ways-on';

export function warningRow({ severity, cluster, subject, count, reason }: PlanWarning): Row {
  const where = [cluster, subject?.name, count > 1 && `and ${count - 1} more`].filter(Boolean).join(' ');
  return [toned(severity), where, withConsentFlag(reason)];
}

export function* previewLines(preview: PlanPreview & Schedule): Generator<Line> {
  const { impact, blockers, warnings, steps, waveCount, omitted } = preview;
  yield* impactLines(impact, { showCluster: spansClusters(steps) });
  if (impact.observedAt !== null)
    yield* ['', [{ text: `Judged on cluster data from ${impact.observedAt}.`, tone: 'dim' }]];
  yield* section('Blockers', blockers.map(warningRow));
  yield* section('Warnings', warnings.map(warningRow));
  if (preview.rolling) yield* batchLines(preview);
  else
    yield* section(
      'Changes',
      steps.map((step) => [
        step.cluster,
        subjectName(step.subject),
        ...(waveCount > 1 ? [`wave ${step.wave + 1}`] : []),
        differenceOf(step),
      ]),
    );
  yield* scheduleLines(preview);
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
  if (plan.appliedAt !== null && plan.rolling) {
    yield* nodeLines(plan);
    if (evicted.count > 0) yield `Pods evicted so far: ${evicted.count}.`;
    // While it runs, `run` says who is down, and most workloads have yet to be touched.
    if (!plan.run) yield* aftermathLines(plan);
  } else if (plan.appliedAt !== null) {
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
  const { id, status, state, revertedBy, outcome, approval, expiry, expiresAt, lateMatches } = plan;
  yield [`Plan ${id}: `, toned(state), ` (${plan.run ? phaseCounts(plan.steps) : progressOf(plan)})`];
  if (revertedBy)
    yield `Undone at ${revertedBy.at} by ${revertedBy.origin === 'expiry' ? 'its expiry' : 'a revert'}: plan ${revertedBy.planId}`;
  if (state === 'partly_reverted') yield 'That plan had to leave something, and its warnings say what.';
  if (plan.sample) yield 'This plan is made up: it belongs to the sample fleet, and takes no action.';
  if (outcome) yield outcome.message;
  const obstacle = state !== status && plan.actions.find(({ name }) => name === 'apply')?.refusal;
  if (obstacle) yield obstacle.message;
  if (status === 'scheduled' && plan.nextWaveAt !== null)
    yield `It starts at ${comingTime(plan.nextWaveAt)}.`;
  yield* runLines(plan);
  // The schedule, which the others have, says it already.
  if (plan.maxEvictions !== null && !plan.rolling && plan.startAt === null)
    yield `It may evict up to ${counted(plan.maxEvictions, 'pod')}.`;
  if (state === 'awaiting_approval') yield* plan.approvalReasons.map(({ message }) => message);
  if (approval)
    yield `${approval.decision} by ${actorLabel(approval.by)}${approval.comment === null ? '' : `: ${approval.comment}`}`;
  if (expiry && expiresAt !== null) yield `Expiry at ${expiresAt}: ${expiry.status}`;
  if (lateMatches.length > 0)
    yield `Matched later, and not included: ${someOf(lateMatches.map(({ name }) => name))}`;
  yield* waysOnLines(plan);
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

/** Where a plan that has yet to end stands. */
function stageOf(plan: PlanSummary): string {
  const { status, nextWaveAt, rolling } = plan;
  if (status === 'scheduled' && nextWaveAt !== null) return `starts ${comingTime(nextWaveAt)}`;
  return rolling && ['applying', 'paused'].includes(status) ? batchOf(plan, plan) : '';
}

export function listLines(plans: readonly PlanSummary[]): Line[] {
  const staged = plans.some(stageOf);
  const rows = plans.map((plan): Row => [
    plan.id,
    toned(plan.state),
    plan.createdAt,
    actorLabel(plan.author),
    someOf(plan.clusters),
    String(plan.progress.total),
    plan.impact.complete ? String(plan.impact.counts.evictions) : 'unknown',
    ...(staged ? [stageOf(plan)] : []),
    plan.sample ? `(made up) ${plan.reason}` : plan.reason,
  ]);
  return table([
    headerRow(
      'ID',
      'STATUS',
      'CREATED',
      'AUTHOR',
      'CLUSTERS',
      'TARGETS',
      'EVICTS',
      ...(staged ? ['STAGE'] : []),
      'REASON',
    ),
    ...rows,
  ]);
}
