import { parseArgs } from 'node:util';
import { startPostgres, startTaintdeck, type Taintdeck } from '@taintdeck/lab';
import type { Bench, Figures } from './bench-context';
import { measureBrowser } from './browsing';
import { measureFailover } from './failover';
import { measureFaults } from './faults';
import { measureFirstSync } from './first-sync';
import { measureFleetPages } from './fleet-pages';
import { countStolenTime, describeMachine } from './machine';
import { compareFleetPages, measureManyClusters } from './many-clusters';
import { compareMatrixAtRest } from './matrix-at-rest';
import { measureApply, measureImpact } from './planning';
import { measureUnderChurn } from './reading';
import { startSeededPlane } from './seeded-plane';
import { measureSimulation } from './simulating';
import { verdicts, type Results } from './targets';

const { values: options } = parseArgs({
  options: {
    fleets: { type: 'string', default: 'small,large,many' },
    parts: { type: 'string', default: 'churn,matrix,impact,simulation,apply,pages,browser,faults,failover' },
    'churn-minutes': { type: 'string' },
    'sync-rounds': { type: 'string' },
    embedded: { type: 'boolean', default: false },
  },
});

const wants = (part: string): boolean => options.parts.split(',').includes(part);
const postgres = await startPostgres();
const startServer = async (): Promise<Taintdeck> =>
  startTaintdeck({ databaseUrl: options.embedded ? undefined : await postgres.createDatabase() });

function shown(figures: Figures): Figures {
  for (const [name, value] of Object.entries(figures))
    if (!Number.isNaN(value)) console.log(`  ${name.padEnd(24)} ${value.toFixed(value < 10 ? 2 : 1)}`);
  return figures;
}

/** `meanwhile` runs while the server still holds the cluster. */
async function measureOneCluster(
  nodeCount: number,
  { syncRounds, churnMinutes }: { readonly syncRounds: number; readonly churnMinutes: number },
  meanwhile?: (server: Taintdeck) => Promise<void>,
): Promise<Figures> {
  console.log(`One cluster of ${nodeCount} nodes`);
  const plane = await startSeededPlane(nodeCount);
  const { server, figures } = await measureFirstSync(
    plane,
    Number(options['sync-rounds'] ?? syncRounds),
    startServer,
  );
  shown(figures);
  const bench: Bench = { plane, server, nodeCount };
  const parts = {
    churn: () => measureUnderChurn(bench, Number(options['churn-minutes'] ?? churnMinutes)),
    matrix: () => compareMatrixAtRest(bench),
    impact: () => measureImpact(bench),
    simulation: () => measureSimulation(bench),
    apply: () => measureApply(bench),
    // After applying, so that history fills a page as that of many clusters does.
    pages: () => measureFleetPages(server),
    browser: () => measureBrowser(bench),
  };
  for (const [name, measure] of Object.entries(parts))
    if (wants(name)) Object.assign(figures, shown(await measure()));
  await meanwhile?.(server);
  await server.stop();
  if (wants('faults') && !options.embedded) {
    console.log(`Faults at ${nodeCount} nodes`);
    const databaseUrl = await postgres.createDatabase();
    const tried = await startTaintdeck({ databaseUrl });
    Object.assign(
      figures,
      shown(await measureFaults({ plane, server: tried, nodeCount }, postgres, databaseUrl)),
    );
    await tried.stop();
  }
  await plane.stop();
  return figures;
}

async function measureBeside(oneLarge: Taintdeck): Promise<Figures> {
  console.log('100 clusters of 50 nodes, beside it');
  const [plane, server] = [await startSeededPlane(50), await startServer()];
  const figures = shown(await compareFleetPages(plane, server, oneLarge));
  await server.stop();
  await plane.stop();
  return figures;
}

async function measureFleet(): Promise<Figures> {
  console.log('100 clusters of 50 nodes');
  const [plane, server] = [await startSeededPlane(50), await startServer()];
  const figures = shown(await measureManyClusters(plane, server));
  await server.stop();
  if (wants('failover') && !options.embedded) {
    const databaseUrl = await postgres.createDatabase();
    const replicas = await Promise.all([1, 2, 3].map(() => startTaintdeck({ databaseUrl })));
    Object.assign(figures, shown(await measureFailover(plane, replicas)));
  }
  await plane.stop();
  return figures;
}

console.log(describeMachine());
const stolenPercent = countStolenTime();
const fleets = options.fleets.split(',');
const results: Results = {};
const comparePages = async (oneLarge: Taintdeck): Promise<void> => {
  if (fleets.includes('many') && wants('pages')) results.many = await measureBeside(oneLarge);
};
if (fleets.includes('small'))
  results.small = await measureOneCluster(500, { syncRounds: 5, churnMinutes: 2 });
if (fleets.includes('large'))
  results.large = await measureOneCluster(5000, { syncRounds: 1, churnMinutes: 10 }, comparePages);
if (fleets.includes('many')) results.many = { ...results.many, ...(await measureFleet()) };
shown({ stolenPercent: stolenPercent() });
console.log(`\n${verdicts(results).join('\n')}`);
await postgres.dispose();
