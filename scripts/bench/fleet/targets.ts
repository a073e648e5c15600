import type { Figures } from './bench-context';
import { faults } from './faults';
import { fleetPages } from './fleet-pages';
import { matrixPages } from './matrix-at-rest';
import { targetViews } from './reading';

export interface Results {
  small?: Figures;
  large?: Figures;
  many?: Figures;
}

interface Row {
  readonly work: string;
  /** NaN when its part did not run. */
  readonly value: number;
  readonly unit: string;
  readonly target: { readonly atMost: number } | { readonly atLeast: number };
}

const most = (work: string, value: number, atMost: number, unit: string): Row => ({
  work,
  value,
  unit,
  target: { atMost },
});
const least = (work: string, value: number, atLeast: number, unit = '× faster'): Row => ({
  work,
  value,
  unit,
  target: { atLeast },
});
const reader =
  (figures: Figures | undefined) =>
  (name: string): number =>
    figures?.[name] ?? NaN;

function rowsOfSize(size: string, figures: Figures | undefined, rawSmallPodsMs: number): Row[] {
  const of = reader(figures);
  const peaks = ['syncPeakMiB', 'churnPeakMiB', 'simulationPeakMiB'].map(
    (name) => figures?.[name] ?? of('syncPeakMiB'),
  );
  return [
    most('First sync / raw read', of('syncMs') / of('rawAllMs'), 1.5, '×'),
    most('Longest stall while syncing', of('syncStallMs'), 200, ' ms'),
    most('Resident memory, peak', Math.max(...peaks), 600, ' MiB'),
    most('Resident memory, end / start of churn', of('churnLateMiB') / of('churnEarlyMiB'), 1.1, '×'),
    least('Pod events a second', of('churnPerSecond'), 99, ''),
    ...targetViews.flatMap((view) => [
      least(`${view} p95, against reading 15,000 pods`, rawSmallPodsMs / of(`${view}Ms`), 100),
      least('  the same, with the control plane on every core', rawSmallPodsMs / of(`${view}CrowdedMs`), 100),
    ]),
    ...Object.keys(matrixPages).map((page) =>
      most(
        `Matrix under pod churn / at rest: ${page}`,
        of(`${page}InChurnMs`) / of(`${page}AtRestMs`),
        1.25,
        '×',
      ),
    ),
    least('Simulation, against kube-scheduler', of('schedulerPerPodUs') / of('simulationPerPodUs'), 20),
    most('Longest wait of another request: emptying a pool', of('poolWaitMs'), 200, ' ms'),
    most('Longest wait of another request: emptying a zone', of('zoneWaitMs'), 200, ' ms'),
    least('Impact, against the raw read', of('rawAllMs') / of('impactMs'), 100),
    least('Whole plan request, against the raw read', of('rawAllMs') / of('planMs'), 25),
    most('Apply / kubectl taint', of('applyMs') / of('kubectlMs'), 1, '×'),
    most('Change to browser p95, after a bare watch', of('liveUpdateMs'), 250, ' ms'),
    most('Frame p95 while scrolling', of('frameMs'), 34, ' ms'),
    most('Browser tab', of('tabMiB'), 286, ' MiB'),
    ...faults.map((fault) =>
      most(`Memory through a fault / without: ${fault}`, of(`${fault}FaultMiB`) / of('noneFaultMiB'), 2, '×'),
    ),
  ].map((row) => ({ ...row, work: `${size}: ${row.work}` }));
}

/** Every target beside what was measured, for the parts that ran. */
export function verdicts(results: Results): string[] {
  const [small, large, many] = [reader(results.small), reader(results.large), reader(results.many)];
  const scaled = [
    'syncMs',
    'syncPeakMiB',
    'matrixMs',
    'nodeMs',
    'explainMs',
    'impactMs',
    'simulationMs',
    'zoneSimulationMs',
    'planMs',
    'applyMs',
    'churnPeakMiB',
    'matrixAfterNodeChangeMs',
    'liveUpdateMs',
    ...fleetPages.map((page) => `${page}PageMs`),
  ];
  const rows = [
    ...rowsOfSize('500 nodes', results.small, small('rawPodsMs')),
    ...rowsOfSize('5,000 nodes', results.large, small('rawPodsMs')),
    ...scaled.map((name) => most(`Ten times the objects: ${name}`, large(name) / small(name), 12, '×')),
    most(
      'Ten times the objects: data for the first screen',
      large('firstScreenKiB') / small('firstScreenKiB'),
      1.1,
      '×',
    ),
    ...fleetPages.map((page) =>
      most(`100 clusters / one: /${page}`, many(`${page}PageMs`) / many(`${page}BesideMs`), 2, '×'),
    ),
    ...['collection', 'plans', 'expiries'].map((work) =>
      most(`Failover of three replicas: ${work}`, many(`${work}MovedMs`) / 1000, 15, ' s'),
    ),
  ];
  return rows
    .filter(({ value }) => !Number.isNaN(value))
    .map(({ work, value, unit, target }) => {
      const [met, wanted] =
        'atMost' in target
          ? [value <= target.atMost, `at most ${target.atMost}`]
          : [value >= target.atLeast, `at least ${target.atLeast}`];
      return `${met ? 'met   ' : 'MISSED'} ${work.padEnd(62)} ${Number(value.toPrecision(3))}${unit} (${wanted})`;
    });
}
