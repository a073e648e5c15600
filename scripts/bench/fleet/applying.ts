import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, type ControlPlane, type Taintdeck } from '@taintdeck/lab';
import { report } from './report';
import { cluster } from './server-probe';
import { median, repeat, timed } from './timing';

const [selector, spec] = ['batch=first', 'bench=yes:NoSchedule'];

/** Taints the same 500 nodes with kubectl and by a plan, in turn. The server records both. */
export async function measureApply(plane: ControlPlane, server: Taintdeck): Promise<void> {
  const get = async <Reply>(path: string): Promise<Reply> => (await server.call('GET', path)) as Reply;
  const thenUndone = async (taint: () => Promise<number>): Promise<number> => {
    const ms = await taint();
    await plane.kubectl('taint', 'nodes', '-l', selector, 'bench-');
    await eventually(async () => (await get<{ total: number }>('/nodes?key=bench')).total === 0);
    await sleep(1500);
    return ms;
  };
  const drafting: number[] = [];
  const byPlan = async (): Promise<number> => {
    const taints = [{ clusters: [cluster], selector, specs: [spec] }];
    const began = performance.now();
    const { id } = (await server.call('POST', '/plans', { reason: 'Benchmark', taints })) as { id: string };
    drafting.push(performance.now() - began);
    return timed(async () => {
      let { status } = (await server.call('POST', `/plans/${id}/apply`)) as { status: string };
      while (status === 'applying')
        ({ status } = await sleep(50).then(() => get<{ status: string }>(`/plans/${id}/summary`)));
      if (status !== 'applied') throw new Error(`The plan ended as ${status}.`);
    });
  };
  const byKubectl = (): Promise<number> =>
    timed(() => plane.kubectl('taint', 'nodes', '--overwrite', '-l', selector, spec));
  const rounds = await repeat(5, async () => ({
    kubectl: await thenUndone(byKubectl),
    plan: await thenUndone(byPlan),
  }));
  const [kubectl, plan] = [
    median(rounds.map(({ kubectl }) => kubectl)),
    median(rounds.map(({ plan }) => plan)),
  ];
  report('Baseline: kubectl taints 500 nodes', kubectl, 'ms');
  report('Making the plan for that', median(drafting), 'ms');
  report('Applying it, until its client reads `applied`', plan, 'ms');
  report('Applying / kubectl', plan / kubectl, '×', 1);
}
