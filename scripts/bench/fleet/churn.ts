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
): Promise<{ readonly pid: number; stop(): Promise<number> }> {
  const order = JSON.stringify({ url, caData, nodeCount, eventsPerSecond } satisfies ChurnOrder);
  const child = fork('scripts/run-typescript.mjs', ['scripts/bench/fleet/make-churn.ts', order]);
  child.once('close', (code) => {
    if (code !== 0) throw new Error('The pod churn has failed.');
  });
  await once(child, 'message');
  return {
    pid: child.pid ?? 0,
    async stop() {
      child.send('stop');
      const [rate] = (await once(child, 'message')) as [number];
      return rate;
    },
  };
}

/** Changes a node, which voids everything that was worked out from the cluster's nodes. Gives the new label. */
export async function relabelNode(plane: ControlPlane): Promise<string> {
  const beat = String(Date.now());
  await plane.patch(`/api/v1/nodes/${nodeName(2)}`, { metadata: { labels: { beat } } });
  return `beat=${beat}`;
}
