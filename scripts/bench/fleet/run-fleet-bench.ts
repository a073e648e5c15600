import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { startPostgres, startTaintdeck, type Taintdeck } from '@taintdeck/lab';
import type { Bench, Figures } from './bench-context';
import { measureBrowser } from './browsing';
import { measureFailover } from './failover';
import { measureFirstSync } from './first-sync';
import { measureManyClusters } from './many-clusters';
import { measureApply, measureImpact } from './planning';
import { measureFleetPages, measureUnderChurn } from './reading';
import { startSeededPlane } from './seeded-plane';
import { verdicts, type Results } from './targets';

const { values: options } = parseArgs({
  options: {
    fleets: { type: 'string', default: 'small,large,many' },
    parts: { type: 'string', default: 'churn,impact,apply,pages,browser' },
    'churn-minutes': { type: 'string' },
    'sync-rounds': { type: 'string', default: '3' },
    embedded: { type: 'boolean', default: false },
  },
});

const postgres = await startPostgres();
const startServer = async (): Promise<Taintdeck> =>
  startTaintdeck({ databaseUrl: options.embedded ? undefined : await postgres.createDatabase() });

function shown(figures: Figures): Figures {
  for (const [name, value] of Object.entries(figures))
    console.log(`  ${name.padEnd(24)} ${value.toFixed(1)}`);
  return figures;
}

async function measureOneCluster(nodeCount: number, churnMinutes: number): Promise<Figures> {
  console.log(`One cluster of ${nodeCount} nodes`);
  const plane = await startSeededPlane(nodeCount);
  const { server, figures } = await measureFirstSync(plane, Number(options['sync-rounds']), startServer);
  shown(figures);
  const bench: Bench = { plane, server, nodeCount };
  const parts = {
    churn: () => measureUnderChurn(bench, Number(options['churn-minutes'] ?? churnMinutes)),
    impact: () => measureImpact(bench),
    apply: () => measureApply(bench),
    // After applying, so that history fills a page as that of many clusters does.
    pages: () => measureFleetPages(server),
    browser: () => measureBrowser(bench),
  };
  for (const [name, measure] of Object.entries(parts))
    if (options.parts.split(',').includes(name)) Object.assign(figures, shown(await measure()));
  await server.stop();
  await plane.stop();
  return figures;
}

async function measureFleet(): Promise<Figures> {
  console.log('100 clusters of 50 nodes');
  const [plane, server] = [await startSeededPlane(50), await startServer()];
  const figures = shown(await measureManyClusters(plane, server));
  await server.stop();
  const databaseUrl = await postgres.createDatabase();
  const replicas = await Promise.all([1, 2, 3].map(() => startTaintdeck({ databaseUrl })));
  Object.assign(figures, shown(await measureFailover(plane, replicas)));
  await plane.stop();
  return figures;
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${cpus().length} × ${cpus()[0]?.model ?? 'CPU'}, ${memory}, Node ${process.version}`);
const wanted = options.fleets.split(',');
const results: Results = {
  small: wanted.includes('small') ? await measureOneCluster(500, 1) : undefined,
  large: wanted.includes('large') ? await measureOneCluster(5000, 10) : undefined,
  many: wanted.includes('many') ? await measureFleet() : undefined,
};
console.log(`\n${verdicts(results).join('\n')}`);
await postgres.dispose();
