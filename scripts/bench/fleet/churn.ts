import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { ControlPlane } from '@taintdeck/lab';
import { nodeName } from './fleet-objects';

export interface ChurnOrder extends Pick<ControlPlane, 'url' | 'caData'> {
  readonly nodeCount: number;
  readonly eventsPerSecond: number;
}

/**
 * In a process of its own, so that its work does not hold up the reader whose requests are timed.
 * `stop` gives the rate that the API server kept up with.
 */
export async function startChurn(
  { url, caData }: ControlPlane,
  nodeCount: number,
  eventsPerSecond: number,
): Promise<{ stop(): Promise<number> }> {
  const order = JSON.stringify({ url, caData, nodeCount, eventsPerSecond } satisfies ChurnOrder);
  const child = fork('scripts/run-typescript.mjs', ['scripts/bench/fleet/make-churn.ts', order]);
  child.once('close', (code) => {
    if (code !== 0) throw new Error('The pod churn has failed.');
  });
  await once(child, 'message');
  return {
    async stop() {
      child.send('stop');
      const [rate] = (await once(child, 'message')) as [number];
      return rate;
    },
  };
}

export async function relabelNode(plane: ControlPlane): Promise<void> {
  await plane.patch(`/api/v1/nodes/${nodeName(2)}`, { metadata: { labels: { beat: String(Date.now()) } } });
}
