import { setTimeout as sleep } from 'node:timers/promises';
import type { Taintdeck } from '@taintdeck/lab';
import { report } from './report';
import { cluster } from './server-probe';
import { median, repeat, timed } from './timing';
import { signInViewer, viewerCookie } from './viewer';

/** What the costliest requests take, and how long somebody else waits meanwhile. */
export async function measureHeavyRequests(server: Taintdeck): Promise<void> {
  const read = await signInViewer(server);
  const greedy = { token: null, headers: { cookie: await viewerCookie(server), origin: server.url } };
  const noExecute = { specs: ['maintenance=now:NoExecute'] };
  const preview = (edit: object, method?: object) => async (): Promise<void> => {
    const taints = [{ clusters: [cluster], ...edit }];
    const reply = await server.call('POST', '/plans/preview', { reason: 'Benchmark', taints, ...method });
    if (!(reply as { impact: { complete: boolean } }).impact.complete)
      throw new Error('The preview left something unjudged, so its time would prove nothing.');
  };
  const exports = (aliases: number): Promise<unknown> => {
    const fields = Array.from({ length: aliases }, (_, at) => `a${at}: exportMatrix(cluster: "${cluster}")`);
    return server.graphql(`{ ${fields.join(' ')} }`, {}, greedy);
  };
  const requests = {
    'Preview of emptying a pool': preview({ pool: 'pool-0', ...noExecute }),
    'Preview of emptying a zone': preview({ selector: 'topology.kubernetes.io/zone=zone-0', ...noExecute }),
    'Preview of rolling through a pool, five nodes at a time': preview(
      { pool: 'pool-0', cordon: true },
      { strategy: 'evacuate', rolling: { batch: 5, until: 'rebooted' } },
    ),
    "One viewer's 20 queries for 1 to 20 matrix exports": () =>
      Promise.all(Array.from({ length: 20 }, (_, at) => exports(at + 1))),
  };
  for (const [name, request] of Object.entries(requests)) {
    const state = { running: true, longestWait: 0 };
    const bystander = async (): Promise<void> => {
      while (state.running) {
        state.longestWait = Math.max(state.longestWait, await read(`/api/v1/clusters/${cluster}`));
        await sleep(50);
      }
    };
    const [times] = await Promise.all([
      repeat(3, () => timed(request)).finally(() => (state.running = false)),
      bystander(),
    ]);
    report(name, median(times), 'ms');
    report('  the longest that somebody else waited', state.longestWait, 'ms', 1000);
  }
}
