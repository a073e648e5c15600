import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench, Figures } from './bench-context';
import { relabelNode } from './churn';
import { podsToReplace, schedulerMsPerPod } from './scheduler-baseline';
import { vitalsOf } from './server-probe';
import { median, repeat } from './timing';
import { signInViewer } from './viewer';

const pool = { pool: 'pool-0' };
const zone = { selector: 'topology.kubernetes.io/zone=zone-0' };

/** The preview of emptying a pool beside the real scheduler, and what it and that of a zone cost other requests. */
export async function measureSimulation(bench: Bench): Promise<Figures> {
  const { plane, server } = bench;
  const asViewer = await signInViewer(server);
  const resident: number[] = [];

  /** Each follows a change of a node, so that nothing is left over from the one before. */
  const preview = async (nodes: object, isProbed: boolean): Promise<{ ms: number; waitMs: number }> => {
    await relabelNode(plane);
    await sleep(500);
    const before = await vitalsOf(server);
    const taints = [{ clusters: ['bench'], ...nodes, specs: ['maintenance=now:NoExecute'] }];
    const progress = { running: true, waitMs: 0 };
    const probe = async (): Promise<void> => {
      while (isProbed && progress.running) {
        progress.waitMs = Math.max(progress.waitMs, await asViewer('/api/v1/clusters/bench'));
        await sleep(5);
      }
    };
    const asked = server.call('POST', '/plans/preview', { reason: 'Benchmark', taints });
    const [reply] = await Promise.all([asked.finally(() => (progress.running = false)), probe()]);
    if (!(reply as { impact: { complete: boolean } }).impact.complete)
      throw new Error('The preview left something unjudged, so its time would prove nothing.');
    const after = await vitalsOf(server);
    resident.push(after.residentMiB);
    return { ms: after.impactMs - before.impactMs, waitMs: progress.waitMs };
  };

  const alone = await repeat(7, () => preview(pool, false));
  const [ofPool, ofZone] = [
    await repeat(5, () => preview(pool, true)),
    await repeat(3, () => preview(zone, true)),
  ];
  const evicted = await podsToReplace(bench);
  const simulationMs = median(alone.map(({ ms }) => ms));
  const scheduler = await schedulerMsPerPod(bench, evicted);
  return {
    replacementsCount: evicted.length,
    simulationMs,
    simulationPerPodUs: (simulationMs / evicted.length) * 1000,
    schedulerPerPodUs: scheduler.all * 1000,
    schedulerNoVolumesUs: scheduler.withoutVolumes * 1000,
    poolWaitMs: Math.max(...ofPool.map(({ waitMs }) => waitMs)),
    zoneSimulationMs: median(ofZone.map(({ ms }) => ms)),
    zoneWaitMs: Math.max(...ofZone.map(({ waitMs }) => waitMs)),
    simulationPeakMiB: Math.max(...resident),
  };
}
