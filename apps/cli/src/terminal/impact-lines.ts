import {
  destinationsOf,
  headlineOf,
  knowsDeletions,
  renderReason,
  storiesOf,
  type Impact,
  type Story,
  type WorkloadHarm,
} from '@taintdeck/contract';
import type { PodFate, WorkloadName } from '@taintdeck/scheduling';
import { table, type Row } from './table';
import type { Line, Span, Tone } from './terminal';
import { counted, duration, someOf, subjectName } from './wording';

const fates: Readonly<Record<string, string>> = {
  lost: 'never comes back: nothing owns it',
  'job-fails': 'never comes back: its Job fails',
  'stuck-terminating': 'stays Terminating, and is not replaced',
  'no-node': 'its replacement has no node',
  'held-back': 'its replacement waits for a lower ordinal',
  'may-stay-pending': 'its replacement may stay Pending',
  'not-judged': 'not judged',
  'not-replaced': 'not replaced',
  'up-to-owner': 'its owner decides whether to replace it',
  replaced: 'replaced',
  mirror: 'a mirror: the static pod runs on',
  finished: 'had finished',
} satisfies Record<PodFate, string>;

const causes: Readonly<Record<string, string>> = {
  drain: 'drained',
  'node-lost': 'with its node',
  'running-timer': 'its timer is running',
};

const harmLabels: Partial<Record<WorkloadHarm, Span>> = {
  down: { text: 'down', tone: 'red' },
  'briefly-down': { text: 'briefly down', tone: 'red' },
  degraded: { text: 'degraded', tone: 'yellow' },
  unsure: { text: 'not sure', tone: 'yellow' },
};

const headlineTones = { bad: 'red', warn: 'yellow', good: 'green' } as const;

const when = (seconds: number): string => (seconds === 0 ? 'at once' : `after ${duration(seconds)}`);

function* summary(impact: Impact): Generator<Line> {
  const { counts, hidden } = impact;
  const complete = knowsDeletions(impact);
  const { text, more, tone } = headlineOf(impact);
  yield [{ text, tone: headlineTones[tone] }, ...(more ? [` ${more}`] : [])];
  const { evictions, stranded, budgets } = counts;
  if (evictions + stranded + budgets === 0) return;
  const deleted = complete || evictions > 0 ? `${counted(evictions, 'pod')} deleted` : 'deletions unknown';
  yield `${complete ? '' : 'At least: '}${deleted}, ${counted(stranded, 'workload')} left with no node, ${counted(budgets, 'budget')} broken.`;
  const unlisted = hidden.evictions + hidden.stranded + hidden.budgets;
  if (unlisted > 0) yield `Not listed: ${unlisted} of these, in namespaces that you may not see.`;
  if (hidden.outages || hidden.pending)
    yield `Nor are ${counted(hidden.outages ?? 0, 'outage')} and ${counted(hidden.pending ?? 0, 'Pending pod')} there.`;
}

const places = (destinations: Story['destinations']): string =>
  destinations.map(({ pool, pods }) => `${pool ?? 'nodes of no pool'} x${pods}`).join(', ');

/** A row for each workload that is harmed, with the reasons under it, and one line for all that only move. */
function* workloadLines(impact: Impact, showCluster: boolean): Generator<Line> {
  const stories = storiesOf(impact);
  const harmed = stories.filter(({ harm }) => harmLabels[harm]);
  const moving = stories.filter(({ harm }) => harm === 'moves');
  if (harmed.length + moving.length === 0) return;
  yield* ['', [{ text: 'Workloads', tone: 'bold' }]];
  const rows = table(
    harmed.map((story) => [
      harmLabels[story.harm] ?? '',
      ...(showCluster ? [story.cluster] : []),
      subjectName(story),
      story.ready.length > 0 ? `${story.ready.join(' -> ')} ready` : '',
    ]),
    '  ',
  );
  for (const [index, { events, causes: why, destinations }] of harmed.entries()) {
    yield rows[index] ?? '';
    yield* [...events, ...why].map((sentence) => `      ${renderReason(sentence)}`);
    if (destinations.length > 0) yield `      Replacements can go to ${places(destinations)}.`;
  }
  if (moving.length === 0) return;
  const names = someOf(moving.map(({ namespace, name }) => `${namespace}/${name}`));
  const destinations = destinationsOf(moving);
  yield `  Replaced: ${names}${destinations.length > 0 ? `, on ${places(destinations)}` : ''}`;
}

/** The answer first, then the workloads, then each other kind of harm, worst first. */
export function* impactLines(impact: Impact, { showCluster = false } = {}): Generator<Line> {
  function* section<Entry extends { readonly cluster: string }>(
    title: string,
    tone: Tone,
    entries: readonly Entry[],
    row: (entry: Entry) => Row,
  ): Generator<Line> {
    if (entries.length === 0) return;
    yield* ['', [{ text: title, tone }]];
    yield* table(
      entries.map((entry) => [...(showCluster ? [entry.cluster] : []), ...row(entry)]),
      '  ',
    );
  }
  const named = (entry: WorkloadName, text: string): Row => [subjectName(entry), text];
  const podOnNode = (pod: Impact['rescued'][number]): Row => [`${pod.namespace}/${pod.pod}`, pod.node];
  const budget = (entry: Impact['budgets'][number]): Row => [
    `${entry.namespace}/${entry.name}`,
    `loses ${entry.evicted} of ${counted(entry.healthy, 'healthy pod')}, and allows ${entry.allowed}`,
  ];

  yield* summary(impact);
  const stuck = impact.waitsOn.filter((entry) => entry.stuck);
  yield* section('Disruption budgets that never let the drain finish', 'red', stuck, (entry) => [
    `${entry.namespace}/${entry.name}`,
    entry.stuck?.message ?? '',
  ]);
  yield* workloadLines(impact, showCluster);
  yield* section('Not known', 'yellow', impact.unknown, ({ reason }) => [reason.message]);
  yield* section('Pods elsewhere that may be preempted', 'yellow', impact.displaced, (entry) =>
    named(entry, `${counted(entry.pods, 'pod')} on ${someOf(entry.nodes)}`),
  );
  yield* section('Pods that the descheduler may evict', 'yellow', impact.mayBeDescheduled, podOnNode);
  yield* section('Pods deleted', 'red', impact.evictions, (pod) => [
    ...podOnNode(pod),
    causes[pod.cause] ?? when(pod.afterSeconds),
    pod.fate === 'replaced' && impact.counts.pending === null ? 'not judged' : (fates[pod.fate] ?? pod.fate),
  ]);
  yield* section('Disruption budgets broken', 'red', impact.budgets, budget);
  yield* section('Workloads left with no node', 'red', impact.stranded, (entry) =>
    named(entry, `had ${counted(entry.nodesBefore, 'node')}`),
  );
  yield* section('Eviction loops started', 'yellow', impact.loops, (entry) =>
    named(
      entry,
      `can land on ${counted(entry.nodes, 'node')} where ${entry.taint} evicts it ${when(entry.afterSeconds)}`,
    ),
  );
  yield* section(
    'Replacements that could be evicted again; add NoSchedule to all targets first',
    'yellow',
    impact.reEvicted,
    (entry) =>
      named(entry, `${counted(entry.pods, 'pod')} could land on ${counted(entry.nodes, 'later target')}`),
  );
  yield* section('DaemonSets that lose nodes', 'yellow', impact.daemonSets, (entry) =>
    named(entry, `${entry.now} now, ${entry.atNextRollout} at the next rollout; ${entry.nodesAfter} left`),
  );
  const waits = impact.waitsOn.filter((entry) => !entry.stuck);
  yield* section('Disruption budgets that the drain waits on', 'cyan', waits, budget);
  yield* section('Workloads that gain nodes', 'cyan', impact.gains, (entry) =>
    named(entry, counted(entry.nodes, 'more node')),
  );
  yield* section('Pods no longer due for eviction', 'green', impact.rescued, podOnNode);
}
