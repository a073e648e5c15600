import type { HistoryEntry, PlanTarget } from '@taintdeck/contract';
import { table, type Row } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { counted, heading, subjectName, toTheSecond } from '../terminal/wording';
import { actorOf, changeHeader, changeRow, whatOf } from './change-lines';

const maintenanceNames = new Map<string | null, string>([
  ['rolling', 'rolling maintenance'],
  ['evacuation', 'evacuation'],
]);

/** The ID of a plan's entry is the plan's. */
export function entryLines(entries: readonly HistoryEntry[]): Line[] {
  return table([
    changeHeader,
    ...entries.map((entry) =>
      entry.fold === 'sweep' ? sweepRow(entry) : entry.fold ? foldRow(entry) : changeRow(entry.change),
    ),
  ]);
}

/** Its changes differ only in their nodes and counts, so the newest speaks for all. */
function sweepRow({ change, subjectCount, evictedCount, landedCount }: HistoryEntry): Row {
  const landings = change.landings && { ...change.landings, count: landedCount };
  return changeRow({ ...change, evictedCount, landings }, counted(subjectCount, 'node'));
}

function foldRow(entry: HistoryEntry): Row {
  const { change, changeCount, subjectCount, maintenance, evictedCount, landedCount, autoscaling } = entry;
  const several = counted(changeCount, change.planId === null ? 'system taint change' : 'change');
  const notes = [
    change.sample && 'made up',
    entry.underWay && 'under way',
    `since ${toTheSecond(entry.firstAt)}`,
    evictedCount > 0 && `evicted ${counted(evictedCount, 'pod')}`,
    change.evictionsUnknown && 'evictions unknown',
    landedCount > 0 && `${counted(landedCount, 'workload')} landed afterwards`,
    change.landings?.unknown && (landedCount > 0 ? 'more may have landed' : 'landings unknown'),
    autoscaling && `${counted(changeCount, 'change')}, listed without --fold`,
    change.reason,
  ];
  return [
    { text: change.planId ?? change.id, tone: 'dim' },
    toTheSecond(change.at),
    entry.clusters.join(','),
    subjectCount === 1
      ? subjectName(change.subject)
      : counted(subjectCount, maintenance === 'rolling' || autoscaling ? 'node' : 'target'),
    autoscaling
      ? `autoscaling: ${autoscaling.joined} joined, ${autoscaling.left} left`
      : (maintenanceNames.get(maintenance) ?? several),
    (change.planId && actorOf(change)) ?? '(outside)',
    { text: notes.filter(Boolean).join('; '), tone: evictedCount > 0 ? 'red' : 'dim' },
  ];
}

export function targetLines(targets: readonly PlanTarget[]): Line[] {
  if (targets.length === 0) return ['No change by this plan is recorded in what you may see.'];
  return targets
    .flatMap(({ cluster, subject, changes }) => {
      const rows = changes.flatMap((change): Row[] => [
        [toTheSecond(change.at), whatOf(change)],
        ...change.evicted.map(({ at, namespace, name }) => [toTheSecond(at), `evicted ${namespace}/${name}`]),
        ...(change.landings?.workloads ?? []).map(({ at, subject: workload }) => [
          toTheSecond(at),
          `${subjectName(workload)} landed`,
        ]),
      ]);
      return [...heading(`${subjectName(subject)} in ${cluster}`), ...table(rows, '  ')];
    })
    .slice(1);
}
