import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '@taintdeck/lab';
import pLimit from 'p-limit';
import type { Bench, Figures } from './bench-context';
import { relabelNode } from './churn';
import { benchNode } from './fleet-objects';
import { vitalsOf } from './server-probe';
import { median, repeat, timed } from './timing';

interface Plan {
  readonly id: string;
  readonly status: string;
  readonly finishedAt: string;
  readonly impact: { readonly counts: { readonly evictions: number } };
}

/** Each round follows a change of a node, as it could in a living cluster. */
export async function measureImpact({ plane, server }: Bench): Promise<Figures> {
  const taints = [{ clusters: ['bench'], pool: 'pool-0', specs: ['maintenance=now:NoExecute'] }];
  let evictions = 0;
  const rounds = await repeat(11, async () => {
    await relabelNode(plane);
    const before = await vitalsOf(server);
    await sleep(300);
    const planMs = await timed(async () => {
      const plan = (await server.call('POST', '/plans', { reason: 'Benchmark', taints })) as Plan;
      evictions = plan.impact.counts.evictions;
    });
    return { planMs, impactMs: (await vitalsOf(server)).impactMs - before.impactMs };
  });
  return {
    evictionsCount: evictions,
    impactMs: median(rounds.map(({ impactMs }) => impactMs)),
    planMs: median(rounds.map(({ planMs }) => planMs)),
  };
}

/** Taints the same 500 nodes in three ways, in turn. The server records all of them. */
export async function measureApply({ plane, server, nodeCount }: Bench): Promise<Figures> {
  const [selector, spec] = ['batch=first', 'bench=yes:NoSchedule'];
  const nodes = Array.from({ length: Math.min(500, nodeCount) }, (_, index) => benchNode(index));
  const patchAll = (extra: readonly object[]): Promise<unknown> =>
    pLimit(16).map(nodes, ({ metadata, spec: seeded }) =>
      plane.patch(`/api/v1/nodes/${metadata.name ?? ''}`, {
        spec: { taints: [...(seeded?.taints as object[]), ...extra] },
      }),
    );
  const fromSeeded = async (measure: () => Promise<number>): Promise<number> => {
    const ms = await measure();
    await patchAll([]);
    await eventually(
      async () => ((await server.call('GET', '/nodes?key=bench')) as { total: number }).total === 0,
    );
    await sleep(1500);
    return ms;
  };
  const byPlan = async (): Promise<number> => {
    const taints = [{ clusters: ['bench'], selector, specs: [spec] }];
    const { id } = (await server.call('POST', '/plans', { reason: 'Benchmark', taints })) as Plan;
    const startedAt = Date.now();
    await server.call('POST', `/plans/${id}/apply`);
    const summary = async (): Promise<Plan> => (await server.call('GET', `/plans/${id}/summary`)) as Plan;
    await eventually(async () => (await summary()).status === 'applied', { intervalMs: 250 });
    // A plan finishes once every write has come back through the watch and is in history.
    return Date.parse((await summary()).finishedAt) - startedAt;
  };
  await fromSeeded(() => Promise.resolve(0));
  const rounds = await repeat(5, async () => ({
    kubectl: await fromSeeded(() => timed(() => plane.kubectl('taint', 'nodes', '-l', selector, spec))),
    plan: await fromSeeded(byPlan),
    bare: await fromSeeded(() =>
      timed(() => patchAll([{ key: 'bench', value: 'yes', effect: 'NoSchedule' }])),
    ),
  }));
  return {
    kubectlMs: median(rounds.map(({ kubectl }) => kubectl)),
    applyMs: median(rounds.map(({ plan }) => plan)),
    patchesMs: median(rounds.map(({ bare }) => bare)),
  };
}
