import { setTimeout as sleep } from 'node:timers/promises';
import type { Taintdeck } from '@taintdeck/lab';
import type { Bench, Figures } from './bench-context';
import { relabelNode, startChurn } from './churn';
import { nodeName } from './fleet-objects';
import { vitalsOf } from './server-probe';
import { median, percentile, repeat, timed } from './timing';

/** Reads three views, five times a second, for as long as pods churn. Memory is read beside them. */
export async function measureUnderChurn(
  { plane, server, nodeCount }: Bench,
  minutes: number,
): Promise<Figures> {
  const churn = await startChurn(plane, nodeCount, 100);
  const [matrix, node, explain, resident]: [number[], number[], number[], number[]] = [[], [], [], []];
  const floor: number[] = [];
  const read = (path: string): Promise<number> => timed(() => server.call('GET', `/clusters/bench/${path}`));
  const before = await vitalsOf(server);
  for (let round = 0, end = Date.now() + minutes * 60_000; Date.now() < end; round++) {
    const [name, service] = [nodeName((round * 37) % nodeCount), (round * 7) % nodeCount];
    const workload = `kind=Deployment&namespace=team-${service % 50}&name=service-${service}`;
    matrix.push(await read('matrix'));
    node.push(await read(`nodes/${name}`));
    explain.push(await read(`explain?${workload}&node=${name}`));
    floor.push(await timed(async () => (await fetch(`${server.url}/healthz`)).text()));
    if (round % 10 === 0) resident.push((await vitalsOf(server)).residentMiB);
    await sleep(200);
  }
  const after = await vitalsOf(server);
  const afterNodeChange = await repeat(11, async () => {
    await relabelNode(plane);
    await sleep(300);
    return read('matrix');
  });
  const fifth = Math.ceil(resident.length / 5);
  return {
    churnPerSecond: await churn.stop(),
    churnCpuPercent: ((after.cpuSeconds - before.cpuSeconds) / (minutes * 60)) * 100,
    emptyRequestMs: percentile(floor, 0.95),
    matrixMs: percentile(matrix, 0.95),
    matrixAfterNodeChangeMs: median(afterNodeChange),
    nodeMs: percentile(node, 0.95),
    explainMs: percentile(explain, 0.95),
    churnPeakMiB: Math.max(...resident),
    churnEarlyMiB: median(resident.slice(fifth, 2 * fifth)),
    churnLateMiB: median(resident.slice(-fifth)),
  };
}

export const fleetPages = ['clusters', 'nodes', 'pools', 'taint-keys', 'changes', 'findings'];

export async function measureFleetPages(server: Taintdeck): Promise<Figures> {
  const figures: Figures = {};
  for (const page of fleetPages)
    figures[`${page}PageMs`] = median(await repeat(31, () => timed(() => server.call('GET', `/${page}`))));
  return figures;
}
