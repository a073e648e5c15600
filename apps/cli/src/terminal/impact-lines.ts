import type { Impact } from '@taintdeck/contract';
import type { PodFate, WorkloadName } from '@taintdeck/scheduling';
import { table, type Row } from './table';
import type { Line, Tone } from './terminal';
import { counted, duration, subjectName } from './wording';

const fates: Readonly<Record<string, string>> = {
  lost: 'never comes back: nothing owns it',
  'job-fails': 'never comes back: its Job runs out of retries',
  'no-node': 'its replacement has no node',
  'not-replaced': 'not replaced',
  'up-to-owner': 'its owner decides whether to replace it',
  replaced: 'replaced',
  mirror: 'a mirror: the static pod runs on',
  finished: 'had finished',
} satisfies Record<PodFate, string>;

const when = (seconds: number): string => (seconds === 0 ? 'at once' : `after ${duration(seconds)}`);

function summary({ complete, counts: { evictions, stranded, budgets } }: Impact): Line {
  const harmful = evictions + stranded + budgets > 0;
  if (!harmful && !complete)
    return [{ text: 'Unknown: no harm was found, but not everything could be judged.', tone: 'yellow' }];
  if (!harmful)
    return [
      { text: 'No pod is deleted, no workload loses its last node, and no budget breaks.', tone: 'green' },
    ];
  const deleted = complete || evictions > 0 ? `${counted(evictions, 'pod')} deleted` : 'deletions unknown';
  const text = `${deleted}, ${counted(stranded, 'workload')} left with no node, ${counted(budgets, 'budget')} broken.`;
  return [{ text: complete ? text : `At least: ${text}`, tone: 'red' }];
}

/** Counts first, then each kind of harm, worst first. */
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
  const budget = (entry: Impact['budgets'][number]): Row => [
    `${entry.namespace}/${entry.name}`,
    `loses ${entry.evicted} of ${counted(entry.healthy, 'healthy pod')}, and allows ${entry.allowed}`,
  ];

  yield summary(impact);
  const hidden = impact.hidden.evictions + impact.hidden.stranded + impact.hidden.budgets;
  if (hidden > 0) yield `Not listed: ${hidden} of these, in namespaces that you may not see.`;
  yield* section('Not known', 'yellow', impact.unknown, ({ reason }) => [reason.message]);
  yield* section('Pods deleted', 'red', impact.evictions, (pod) => [
    `${pod.namespace}/${pod.pod}`,
    pod.node,
    pod.cause === 'drain' ? 'drained' : when(pod.afterSeconds),
    fates[pod.fate] ?? pod.fate,
  ]);
  yield* section('Disruption budgets broken', 'red', impact.budgets, budget);
  yield* section('Workloads left with no node', 'red', impact.stranded, (entry) =>
    named(entry, `had ${counted(entry.nodesBefore, 'node')}`),
  );
  const tight = impact.capacity.filter(({ fitting, replacements }) => fitting < replacements);
  yield* section('Replacements that may not fit (an estimate)', 'yellow', tight, (entry) =>
    named(
      entry,
      `${entry.fitting} of ${entry.replacements} fit${entry.short.length > 0 ? `; short of ${entry.short.join(', ')}` : ''}`,
    ),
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
  yield* section('Disruption budgets that the drain waits on', 'cyan', impact.waitsOn, budget);
  yield* section('Workloads that gain nodes', 'cyan', impact.gains, (entry) =>
    named(entry, counted(entry.nodes, 'more node')),
  );
  yield* section('Pods no longer due for eviction', 'green', impact.rescued, (pod) => [
    `${pod.namespace}/${pod.pod}`,
    pod.node,
  ]);
}
