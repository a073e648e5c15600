import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench, Figures } from './bench-context';
import { relabelNode, startChurn } from './churn';
import { nodeName, serviceOf } from './fleet-objects';
import { confine, countStolenTime } from './machine';
import { vitalsOf } from './server-probe';
import { median, percentile, repeat } from './timing';
import { signInViewer, type TimedRead } from './viewer';

const views = ['matrix', 'node', 'explain', 'emptyRequest'] as const;
type View = (typeof views)[number];
export const targetViews = views.slice(0, 3);

/**
 * Reads three views, five times a second, for as long as pods churn. Memory is read beside them.
 * A real control plane runs on other machines, so here it is kept to half of the cores, except for a first minute.
 */
export async function measureUnderChurn(bench: Bench, minutes: number): Promise<Figures> {
  const { plane, server, nodeCount } = bench;
  const asViewer = await signInViewer(server);
  const churn = await startChurn(plane, nodeCount, 100);
  const crowded = await readViews(bench, asViewer, Math.min(1, minutes));
  const free = confine([...plane.processGroups(), churn.pid]);
  const [before, stolenPercent] = [await vitalsOf(server), countStolenTime()];
  const { times, resident } = await readViews(bench, asViewer, minutes);
  const after = await vitalsOf(server);
  const fifth = Math.ceil(resident.length / 5);
  const figures: Figures = {
    churnStolenPercent: stolenPercent(),
    churnCpuPercent: ((after.cpuSeconds - before.cpuSeconds) / (minutes * 60)) * 100,
    churnPeakMiB: Math.max(...crowded.resident, ...resident),
    churnEarlyMiB: median(resident.slice(fifth, 2 * fifth)),
    churnLateMiB: median(resident.slice(-fifth)),
  };
  for (const view of views) {
    figures[`${view}Ms`] = percentile(times[view], 0.95);
    figures[`${view}MedianMs`] = median(times[view]);
    figures[`${view}CrowdedMs`] = percentile(crowded.times[view], 0.95);
  }
  const afterNodeChange = await repeat(11, async () => {
    await relabelNode(plane);
    await sleep(300);
    return asViewer('/api/v1/clusters/bench/matrix');
  });
  free();
  return { ...figures, matrixAfterNodeChangeMs: median(afterNodeChange), churnPerSecond: await churn.stop() };
}

async function readViews(
  { server, nodeCount }: Bench,
  asViewer: TimedRead,
  minutes: number,
): Promise<{ times: Record<View, number[]>; resident: number[] }> {
  const times: Record<View, number[]> = { matrix: [], node: [], explain: [], emptyRequest: [] };
  const resident: number[] = [];
  const read = (path: string): Promise<number> => asViewer(`/api/v1/clusters/bench/${path}`);
  for (let round = 0, end = Date.now() + minutes * 60_000; Date.now() < end; round++) {
    const [name, service] = [nodeName((round * 37) % nodeCount), (round * 7) % nodeCount];
    const workload = new URLSearchParams(serviceOf(service)).toString();
    times.matrix.push(await read('matrix'));
    times.node.push(await read(`nodes/${name}`));
    times.explain.push(await read(`explain?${workload}&node=${name}`));
    times.emptyRequest.push(await asViewer('/healthz'));
    if (round % 10 === 0) resident.push((await vitalsOf(server)).residentMiB);
    await sleep(200);
  }
  return { times, resident };
}
