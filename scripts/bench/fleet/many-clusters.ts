import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, type ControlPlane, type Taintdeck } from '@taintdeck/lab';
import type { Figures } from './bench-context';
import { measureFleetPages } from './reading';
import { untilAllLive, vitalsOf } from './server-probe';
import { timed } from './timing';

async function register(server: Taintdeck, plane: ControlPlane, count: number): Promise<void> {
  for (let index = 0; index < count; index++)
    await server.call('POST', '/clusters', { name: `cluster-${index}`, kubeconfig: plane.kubeconfigText });
  await untilAllLive(server, count);
}

/** One API server of 50 nodes stands for each of the 100 clusters; each has its own watches and state. */
export async function measureManyClusters(plane: ControlPlane, server: Taintdeck): Promise<Figures> {
  const emptyMiB = (await vitalsOf(server)).residentMiB;
  const syncMs = await timed(() => register(server, plane, 100));
  await sleep(20_000);
  const before = await vitalsOf(server);
  await sleep(30_000);
  const { residentMiB, cpuSeconds } = await vitalsOf(server);
  const idleCpuPercent = ((cpuSeconds - before.cpuSeconds) / 30) * 100;
  return { syncMs, emptyMiB, residentMiB, idleCpuPercent, ...(await measureFleetPages(server)) };
}

/** From a kill of one replica and a pause of another until the third has all six clusters live. */
export async function measureFailover(plane: ControlPlane, replicas: readonly Taintdeck[]): Promise<Figures> {
  const [killed, paused, survivor] = replicas;
  if (!killed || !paused || !survivor) throw new Error('Three replicas are needed.');
  await register(survivor, plane, 6);
  for (const replica of replicas)
    await eventually(async () => (await vitalsOf(replica)).clustersCollected === 2);
  await untilAllLive(survivor, 6);
  const failoverMs = await timed(async () => {
    process.kill(paused.pid, 'SIGSTOP');
    await killed.stop('SIGKILL');
    await eventually(async () => (await vitalsOf(survivor)).clustersCollected === 6);
    await untilAllLive(survivor, 6);
  });
  await Promise.all([paused.stop('SIGKILL'), survivor.stop()]);
  return { failoverMs };
}
