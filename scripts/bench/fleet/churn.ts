import { setTimeout as sleep } from 'node:timers/promises';
import { pathOf, pod, type ControlPlane } from '@taintdeck/lab';
import { nodeName } from './fleet-objects';

const turns = 10;

/**
 * Pods that arrive, become ready and leave, under ever new names, as in rollouts. Once a second a daemon pod
 * changes too, because a DaemonSet is the costliest row to count again.
 * `stop` gives the rate that the API server kept up with.
 */
export async function startChurn(
  plane: ControlPlane,
  nodeCount: number,
  eventsPerSecond: number,
): Promise<{ stop(): Promise<number> }> {
  const { items: owners = [] } = await plane.get('/apis/apps/v1/namespaces/team-0/replicasets?limit=100');
  const started = performance.now();
  let events = 0;
  let serial = 0;
  const state = { running: true };
  const inTurn = async (write: () => Promise<unknown>): Promise<void> => {
    await sleep(Math.max(0, started + (events++ * 1000) / eventsPerSecond - performance.now()));
    await write();
  };
  const run = async (): Promise<void> => {
    while (state.running) {
      const index = serial++;
      const { metadata, spec } = owners[index % owners.length] ?? { metadata: {} };
      const template = spec?.template as { metadata: { labels: Record<string, string> }; spec: object };
      const made = pod(`${metadata.name ?? ''}-${Math.round(started)}x${index}`, {
        namespace: 'team-0',
        labels: { ...template.metadata.labels, churn: 'yes' },
        podSpec: { ...template.spec, nodeName: nodeName((index * 20) % nodeCount) },
      });
      const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: metadata.name, uid: metadata.uid };
      const object = {
        ...made,
        metadata: { ...made.metadata, ownerReferences: [{ ...owner, controller: true }] },
      };
      const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
      await inTurn(() => plane.create(object));
      await inTurn(() => plane.patch(`${pathOf(object)}/status`, { status }));
      await inTurn(() => plane.remove(pathOf(object)));
      if (index % Math.round(eventsPerSecond / 3) > 0) continue;
      const daemon = `/api/v1/namespaces/kube-system/pods/log-shipper-${index % nodeCount}`;
      await inTurn(() => plane.patch(daemon, { metadata: { labels: { beat: String(Date.now()) } } }));
    }
  };
  const runs = Promise.all(Array.from({ length: turns }, run));
  return {
    async stop() {
      state.running = false;
      await runs;
      return events / ((performance.now() - started) / 1000);
    },
  };
}

/** Changes a node, which voids everything that was worked out from the cluster's nodes. */
export async function relabelNode(plane: ControlPlane): Promise<void> {
  await plane.patch(`/api/v1/nodes/${nodeName(2)}`, { metadata: { labels: { beat: String(Date.now()) } } });
}
