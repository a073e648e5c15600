import { parseArgs } from 'node:util';
import { startPostgres, startTaintdeck, type Taintdeck } from '@taintdeck/lab';
import { report } from '../fleet/report';
import { median, repeat, timed } from '../fleet/timing';
import { seedAutoscaling, seedPast } from './long-past';

const { values: options } = parseArgs({
  options: { changes: { type: 'string', default: '1000000' }, rounds: { type: 'string', default: '60' } },
});

const baselineCount = 10_000;
const allowedRatio = 2;
const warmUpRounds = 5;

interface Past {
  readonly server: Taintdeck;
  /** Another instant for each round, far from the last, so that no cache of the server's holds it. */
  readonly instant: (round: number) => string;
}

/** `AT` stands for an instant. */
const requests = [
  '/changes',
  '/changes?cluster=eu&node=node-7&limit=20',
  '/changes?cluster=eu&pool=pool-3&until=AT&withGaps=true',
  '/changes?key=key-5',
  '/changes?effect=NoExecute&source=user',
  '/changes?actor=user-4',
  '/changes?actor=kubernetes-user',
  '/changes?pool=rare',
  '/changes?key=rare',
  '/changes?effect=PreferNoSchedule',
  '/changes?actor=rare',
  '/changes?source=token',
  '/history/entries?pool=pool-3&until=AT&withGaps=true&limit=50',
  '/history/timeline?until=AT',
  '/nodes?cluster=eu&at=AT',
  '/clusters/eu/matrix?at=AT',
];

const postgres = await startPostgres();

async function startWithPast(count: number): Promise<Past> {
  console.log(`Recording ${count.toLocaleString('en')} changes`);
  const databaseUrl = await postgres.createDatabase();
  const server = await startTaintdeck({ databaseUrl });
  const begins = await seedPast(server, databaseUrl, count);
  const length = Date.now() - begins;
  return {
    server,
    instant: (round) => new Date(begins + length * (0.3 + 0.6 * ((round * 0.382) % 1))).toISOString(),
  };
}

async function measure({ server, instant }: Past, request: string, round: number): Promise<number> {
  let reply = {};
  const ms = await timed(
    async () => (reply = (await server.call('GET', request.replace('AT', instant(round)))) as object),
  );
  const { items, lanes, groups } = reply as Record<string, unknown[] | undefined>;
  if (![items, lanes, groups].some((list) => list?.length))
    throw new Error(`${request} found nothing, so it measures nothing.`);
  return ms;
}

async function measureAutoscaling(): Promise<void> {
  const databaseUrl = await postgres.createDatabase();
  const server = await startTaintdeck({ databaseUrl });
  await seedAutoscaling(server, databaseUrl);
  const timeOf = async (request: string): Promise<number> =>
    median(await repeat(Number(options.rounds), () => timed(() => server.call('GET', request))));
  report('Baseline: a page of changes under autoscaling', await timeOf('/changes'), 'ms');
  report('A page of entries, which folds it', await timeOf('/history/entries'), 'ms', 150);
  await server.stop();
}

await measureAutoscaling();
const short = await startWithPast(baselineCount);
const long = await startWithPast(Number(options.changes));
for (const request of requests) {
  const [shortMs, longMs]: [number[], number[]] = [[], []];
  // In turn, so that whatever else the machine is doing slows both alike.
  for (let round = 0; round < warmUpRounds + Number(options.rounds); round++) {
    shortMs.push(await measure(short, request, round));
    longMs.push(await measure(long, request, round));
  }
  const [before, after] = [median(shortMs.slice(warmUpRounds)), median(longMs.slice(warmUpRounds))];
  const met = after / before <= allowedRatio;
  if (!met) process.exitCode = 1;
  console.log(
    `${met ? 'ok  ' : 'SLOW'} ${(after / before).toFixed(2)}x  ${before.toFixed(1)} ms -> ${after.toFixed(1)} ms  ${request}`,
  );
}
await Promise.all([short.server.stop(), long.server.stop()]);
await postgres.dispose();
