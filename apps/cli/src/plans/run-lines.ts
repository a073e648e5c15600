import type { Plan, PlanStep, RollingRun } from '@taintdeck/contract';
import { section, type Row } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { comingTime, subjectName, toTheSecond } from '../terminal/wording';
import { spansClusters, toned } from './step-words';

const phases = ['done', 'returning', 'out', 'emptying', 'waiting'];

export const batchOf = ({ wave }: { wave: number }, { waveCount }: { waveCount: number }): string =>
  `batch ${wave + 1} of ${waveCount}`;

/** Such as `3 done, 2 out, 7 waiting`. */
export function phaseCounts(nodes: readonly Pick<PlanStep, 'phase'>[]): string {
  return phases
    .flatMap((phase) => {
      const { length } = nodes.filter((node) => node.phase === phase);
      return length > 0 ? `${length} ${phase}` : [];
    })
    .join(', ');
}

export const byBatch = ({ steps }: Plan): PlanStep[] => steps.toSorted((a, b) => a.wave - b.wave);

/** Why a node was left out, or what it waits for, the gravest first. */
export function notesOn({ reason, maintenance }: PlanStep): string[] {
  const waits = (maintenance?.waitingFor ?? []).map(({ code, message }) =>
    code === 'wait_hold' && maintenance?.heldUntil
      ? `It is empty, and held until ${toTheSecond(maintenance.heldUntil)}.`
      : message,
  );
  return reason ? [reason.message, ...waits] : waits;
}

export function nodeCells(step: PlanStep, plan: Plan, showCluster: boolean): Row {
  const { cluster, subject, phase, status } = step;
  // A node that was left out is `done` too, which would read as if it had been worked on.
  const state = ['pending', 'applied'].includes(status) ? (phase ?? status) : status;
  return [batchOf(step, plan), ...(showCluster ? [cluster] : []), subject.name, toned(state)];
}

/** Every node of a rolling plan, with all that it waits for. */
export function nodeLines(plan: Plan): Line[] {
  const showCluster = spansClusters(plan.steps);
  return section(
    'Nodes',
    byBatch(plan).flatMap((step) => {
      const cells = nodeCells(step, plan, showCluster);
      const [first = '', ...more] = notesOn(step);
      return [[...cells, first], ...more.map((note) => [...cells.map(() => ''), note])];
    }),
  );
}

export function downLine({ down, hiddenDown, downUnknown }: RollingRun, { steps }: Plan): Line {
  const names = down.map(
    (workload) =>
      `${subjectName(workload)}${spansClusters(steps) ? ` in ${workload.cluster}` : ''} (${workload.predicted ? 'predicted' : 'not predicted'})`,
  );
  if (hiddenDown > 0) names.push(`${hiddenDown} in namespaces that you may not see`);
  if (names.length === 0)
    return downUnknown
      ? `Who is down is not known. ${downUnknown.message}`
      : 'No workload that it moved is down. Jobs and pods without an owner are not counted.';
  const doubt = downUnknown ? ` That may be out of date. ${downUnknown.message}` : '';
  return [{ text: `Down now: ${names.join(', ')}.`, tone: 'red' }, doubt];
}

/** What holds up the whole batch. */
export function holdUps({ waitingFor }: RollingRun, { status, nextWaveAt, outcome }: Plan): string[] {
  return [
    ...(status === 'applying' && nextWaveAt !== null
      ? [`The next batch waits for its window, at ${comingTime(nextWaveAt)}.`]
      : []),
    ...waitingFor.map(({ message }) => message).filter((message) => !outcome?.message.includes(message)),
  ];
}

export const endLines = ({ estimatedEnd }: RollingRun): string[] =>
  estimatedEnd === null ? [] : [`Estimated end: ${comingTime(estimatedEnd)}.`];

/** How a rolling plan that has yet to end is doing as a whole. */
export function runLines(plan: Plan): Line[] {
  const { run, status } = plan;
  if (!run) return [];
  return [...holdUps(run, plan), ...(status === 'scheduled' ? [] : [downLine(run, plan)]), ...endLines(run)];
}
