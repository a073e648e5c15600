import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlPlane, Taintdeck } from '@taintdeck/lab';
import type { Figures } from './bench-context';
import { measureFleetPages } from './fleet-pages';
import { untilAllLive, vitalsOf } from './server-probe';
import { timed } from './timing';

export async function register(server: Taintdeck, plane: ControlPlane, count: number): Promise<void> {
  for (let index = 0; index < count; index++)
    await server.call('POST', '/clusters', { name: `cluster-${index}`, kubeconfig: plane.kubeconfigText });
  await untilAllLive(server, count);
}

/** One API server of 50 nodes stands for each of the 100 clusters; each has its own watches and state. */
export async function measureManyClusters(plane: ControlPlane, server: Taintdeck): Promise<Figures> {
  const emptyMiB = (await vitalsOf(server)).residentMiB;
  const syncMs = await timed(() => register(server, plane, 100));
  const syncStallMs = (await vitalsOf(server)).stallMs;
  await sleep(20_000);
  const before = await vitalsOf(server);
  await sleep(30_000);
  const { residentMiB, cpuSeconds } = await vitalsOf(server);
  const idleCpuPercent = ((cpuSeconds - before.cpuSeconds) / 30) * 100;
  return { syncMs, syncStallMs, emptyMiB, residentMiB, idleCpuPercent };
}

export async function compareFleetPages(
  plane: ControlPlane,
  server: Taintdeck,
  oneLarge: Taintdeck,
): Promise<Figures> {
  await register(server, plane, 100);
  await sleep(10_000);
  return measureFleetPages(server, oneLarge);
}
