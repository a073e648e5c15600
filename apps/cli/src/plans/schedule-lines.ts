import { weekdays, type PlanPreview, type Rolling } from '@taintdeck/contract';
import { groupBy } from '@taintdeck/scheduling';
import { section, type Row } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { comingTime, counted, duration, subjectName } from '../terminal/wording';
import { differenceOf, spansClusters } from './step-words';

/** A saved plan has these. A dry run takes them from its request, where defaults are still missing. */
export interface Schedule {
  readonly startAt?: string | null;
  readonly rolling?:
    (Partial<Omit<Rolling, 'window'>> & { readonly window?: Partial<Rolling['window']> }) | null;
}

const distinct = (texts: readonly string[]): string => [...new Set(texts)].filter(Boolean).join(', ');

/** The batches of a rolling plan, and what no choice of them could spare. */
export function* batchLines({ steps, rehearsal }: PlanPreview): Generator<Line> {
  const batches = [...groupBy(steps, ({ wave }) => wave)].sort(([a], [b]) => a - b);
  yield* section(
    batches.length > 1 ? 'Batches (those still to come are chosen again as it goes)' : 'Batches',
    batches.map(([wave, own]) => [
      String(wave + 1),
      distinct(own.map(({ cluster }) => cluster)),
      distinct(own.map(({ maintenance }) => (maintenance?.zone ? `zone ${maintenance.zone}` : ''))),
      distinct(own.map(differenceOf)),
      own.map(({ subject }) => subject.name).join(', '),
    ]),
  );
  yield* section(
    'Down whatever the order',
    (rehearsal?.unavoidable ?? []).map((outage) => [
      ...(spansClusters(steps) ? [outage.cluster] : []),
      { text: subjectName(outage), tone: 'red' },
      outage.reason.message,
    ]),
  );
}

/** When it runs, and the limits that are confirmed with it. Nothing for a plan that runs at once and whole. */
export function scheduleLines(preview: PlanPreview & Schedule): Line[] {
  const { startAt, rolling, maxEvictions, rehearsal, impact } = preview;
  if (!startAt && !rolling) return [];
  const expected = rehearsal
    ? `the simulation needed ${rehearsal.evictions}`
    : `${impact.counts.evictions} as things are now`;
  return section('Schedule', [
    ...(startAt ? [[rolling?.window ? 'Not before' : 'Start', comingTime(startAt)]] : []),
    ...(rolling ? rollingRows(rolling, preview) : []),
    ...(maxEvictions === null
      ? []
      : [['Evictions', maxEvictions === 0 ? 'none allowed' : `up to ${maxEvictions}; ${expected}`]]),
  ]);
}

function* rollingRows(
  { batch = 1, holdSeconds, until, window, allowNodesDown }: NonNullable<Schedule['rolling']>,
  { rehearsal }: PlanPreview,
): Generator<Row> {
  if (window) {
    const { days = weekdays, start = '', end = '', timeZone = '' } = window;
    const when = days.length === weekdays.length ? 'every day' : days.join(',');
    yield ['Window', `${when} ${start}-${end} ${timeZone}; no batch starts outside it`];
  }
  if (rehearsal) {
    const { largestBatch, safeBatch } = rehearsal;
    const asked = largestBatch < batch ? `, though ${batch} were allowed` : '';
    yield ['Out at one time', `up to ${counted(largestBatch, 'node')}${asked}`];
    yield ['Largest safe batch', counted(safeBatch, 'node')];
  }
  const held = holdSeconds ? `${duration(holdSeconds)} after` : 'as soon as';
  yield ['Each node returns', until ? `when it has been ${until}` : `${held} it is empty`];
  if (allowNodesDown) yield ['Nodes not Ready', { text: 'do not hold up a batch', tone: 'yellow' }];
}
