import { setTimeout as sleep } from 'node:timers/promises';
import {
  endEventFlood,
  eventually,
  floodEvents,
  openStalledReader,
  refuse,
  startFaultProxy,
  startFront,
  type ControlPlane,
  type Postgres,
  type Taintdeck,
} from '@taintdeck/lab';
import type { Bench, Figures } from './bench-context';
import { relabelNode, startChurn } from './churn';
import { startSeededPlane } from './seeded-plane';
import { untilAllLive, vitalsOf } from './server-probe';
import { repeat } from './timing';

export const faults = [
  'reset',
  'stall',
  'expired',
  'throttled',
  'unauthorized',
  'slow',
  'postgresDown',
  'replaced',
  'stalledBrowsers',
] as const;

const faultSeconds = 15;
const portOf = ({ url }: { url: string }): number => Number(new URL(url).port);

/** The server's peak memory through each fault and its recovery, under pod churn. `none` is the baseline. */
export async function measureFaults(
  { plane, server, nodeCount }: Bench,
  postgres: Postgres,
  databaseUrl: string,
): Promise<Figures> {
  let refusal: number | null = null;
  const front = await startFront(plane, ({ url = '' }, response) => {
    const refused = refusal !== null && (refusal !== 410 || url.includes('watch=1'));
    return refused && refuse(response, refusal ?? 0, 'refused', { 'retry-after': '1' });
  });
  const other = await startSeededPlane(50);
  const otherFront = await startFront(other, () => false);
  const proxy = await startFaultProxy(portOf(front));
  const kubeconfig = plane.kubeconfigFor({ server: `http://127.0.0.1:${proxy.port}` });
  await server.call('POST', '/clusters', { name: 'bench', kubeconfig });
  await untilAllLive(server, 1);

  const hold = (seconds = faultSeconds): Promise<void> => sleep(seconds * 1000);
  const refusing = (status: number, seconds?: number) => async (): Promise<void> => {
    refusal = status;
    proxy.reset();
    await hold(seconds);
  };
  const causes: Record<'none' | (typeof faults)[number], () => Promise<unknown>> = {
    none: hold,
    reset: () => repeat(faultSeconds, () => hold(1).then(() => proxy.reset())),
    // Long enough for the silence to be noticed.
    stall: () => {
      proxy.stall();
      return hold(40);
    },
    expired: refusing(410, 2),
    throttled: refusing(429),
    unauthorized: refusing(401),
    slow: () => {
      proxy.slow(1500);
      return hold();
    },
    postgresDown: async () => {
      await postgres.stop();
      await hold();
      await postgres.start();
    },
    replaced: async () => {
      proxy.retarget(portOf(otherFront));
      await untilInStep(server, other);
      proxy.retarget(portOf(front));
    },
    stalledBrowsers: async () => {
      const readers = await repeat(20, () => openStalledReader(server));
      await repeat(45, () => floodEvents(databaseUrl).then(() => hold(1)));
      await endEventFlood(databaseUrl);
      for (const reader of readers) reader.destroy();
    },
  };

  const churn = await startChurn(plane, nodeCount, 100);
  const figures: Figures = {};
  for (const [name, cause] of Object.entries(causes)) {
    figures[`${name}FaultMiB`] = await peakMemory(server, async () => {
      await cause();
      refusal = null;
      await proxy.heal();
      await untilInStep(server, plane);
    });
  }
  await churn.stop();
  await untilPodsAreEqual(server, plane);
  for (const hop of [front, otherFront]) hop.stop();
  await Promise.all([proxy.stop(), other.stop()]);
  return figures;
}

async function peakMemory(server: Taintdeck, work: () => Promise<void>): Promise<number> {
  const state = { working: true };
  const done = work().finally(() => (state.working = false));
  let peak = 0;
  while (state.working) {
    peak = Math.max(peak, (await vitalsOf(server)).residentMiB);
    await Promise.race([done, sleep(500)]);
  }
  return peak;
}

const patiently = { timeoutMs: 300_000, intervalMs: 500 };

async function untilInStep(server: Taintdeck, plane: ControlPlane): Promise<void> {
  const mark = await relabelNode(plane);
  await eventually(async () => {
    const { total } = (await server.call('GET', `/nodes?selector=${mark}`)) as { total: number };
    return total === 1;
  }, patiently);
  await untilAllLive(server, 1);
}

async function untilPodsAreEqual(server: Taintdeck, plane: ControlPlane): Promise<void> {
  const { metadata } = await plane.get('/api/v1/pods?limit=1');
  await eventually(async () => {
    const { podCount } = (await server.call('GET', '/clusters/bench')) as { podCount: number };
    return podCount === Number(metadata.remainingItemCount) + 1;
  }, patiently);
}
