// Pods that arrive, become ready and leave, under ever new names, as in rollouts. Once a second a daemon pod
// changes too, because a DaemonSet is the costliest row to count again. `startChurn` runs this.
import { setTimeout as sleep } from 'node:timers/promises';
import { adminToken, createApiClient, pathOf, pod } from '@taintdeck/lab';
import type { ChurnOrder } from './churn';
import { nodeName } from './fleet-objects';

const turns = 10;

const { url, caData, nodeCount, eventsPerSecond } = JSON.parse(process.argv[2] ?? '') as ChurnOrder;
const plane = createApiClient(url, Buffer.from(caData, 'base64').toString(), adminToken);
const { items: owners = [] } = await plane.get('/apis/apps/v1/namespaces/team-0/replicasets?limit=100');
const [started, run] = [performance.now(), Date.now().toString(36)];
const state = { running: true, events: 0, serial: 0 };

async function inTurn(write: () => Promise<unknown>): Promise<void> {
  await sleep(Math.max(0, started + (state.events++ * 1000) / eventsPerSecond - performance.now()));
  await write();
}

async function replacePod(index: number): Promise<void> {
  const { metadata, spec } = owners[index % owners.length] ?? { metadata: {} };
  const template = spec?.template as { metadata: { labels: Record<string, string> }; spec: object };
  const made = pod(`${metadata.name ?? ''}-${run}x${index}`, {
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
  if (index % Math.round(eventsPerSecond / 3) > 0) return;
  const daemon = `/api/v1/namespaces/kube-system/pods/log-shipper-${index % nodeCount}`;
  await inTurn(() => plane.patch(daemon, { metadata: { labels: { beat: String(Date.now()) } } }));
}

for (const ending of ['message', 'disconnect']) process.once(ending, () => (state.running = false));
process.send?.('started');
await Promise.all(
  Array.from({ length: turns }, async () => {
    while (state.running) await replacePod(state.serial++);
  }),
);
plane.close();
process.send?.(state.events / ((performance.now() - started) / 1000), () => process.exit());
