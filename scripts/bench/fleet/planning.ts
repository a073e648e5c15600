import { eventually } from '@taintdeck/lab';
import pLimit from 'p-limit';
import type { Bench, Figures } from './bench-context';
import { benchNode } from './fleet-objects';
import { median, repeat, timed } from './timing';

interface Plan {
  readonly id: string;
  readonly status: string;
  readonly impact: { readonly counts: { readonly evictions: number } };
}

/** Each round follows a change of a pod, as it would in a living cluster, so that no result is cached. */
export async function measureImpact({ plane, server }: Bench): Promise<Figures> {
  const taints = [{ clusters: ['bench'], pool: 'pool-0', specs: ['maintenance=now:NoExecute'] }];
  let evictions = 0;
  const afterAChange = async (path: string, body: object, round: number): Promise<number> => {
    const labels = { round: `${Date.now()}-${round}` };
    await plane.patch('/api/v1/namespaces/storage/pods/disk-0', { metadata: { labels } });
    await new Promise((resolve) => setTimeout(resolve, 300));
    return timed(async () => {
      evictions = ((await server.call('POST', path, { reason: 'Benchmark', taints, ...body })) as Plan).impact
        .counts.evictions;
    });
  };
  const computing = await repeat(7, (round) =>
    afterAChange('/plans/preview', { askApiServer: false }, round),
  );
  const whole = await repeat(7, (round) => afterAChange('/plans', {}, round));
  return { evictionsCount: evictions, impactMs: median(computing), planMs: median(whole) };
}

/** Taints the same 500 nodes in three ways, in turn. The server records all of them. */
export async function measureApply({ plane, server, nodeCount }: Bench): Promise<Figures> {
  const [selector, spec] = ['batch=first', 'bench=yes:PreferNoSchedule'];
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
    await new Promise((resolve) => setTimeout(resolve, 1500));
    return ms;
  };
  const byPlan = async (): Promise<number> => {
    const taints = [{ clusters: ['bench'], selector, specs: [spec] }];
    const { id } = (await server.call('POST', '/plans', { reason: 'Benchmark', taints })) as Plan;
    return timed(async () => {
      await server.call('POST', `/plans/${id}/apply`);
      const statusOf = async (): Promise<string> =>
        ((await server.call('GET', `/plans/${id}/summary`)) as Plan).status;
      await eventually(async () => (await statusOf()) === 'applied', { intervalMs: 15 });
    });
  };
  await fromSeeded(() => Promise.resolve(0));
  const rounds = await repeat(3, async () => ({
    kubectl: await fromSeeded(() => timed(() => plane.kubectl('taint', 'nodes', '-l', selector, spec))),
    plan: await fromSeeded(byPlan),
    bare: await fromSeeded(() =>
      timed(() => patchAll([{ key: 'bench', value: 'yes', effect: 'PreferNoSchedule' }])),
    ),
  }));
  return {
    kubectlMs: median(rounds.map(({ kubectl }) => kubectl)),
    applyMs: median(rounds.map(({ plan }) => plan)),
    patchesMs: median(rounds.map(({ bare }) => bare)),
  };
}
