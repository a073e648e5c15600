import { createHash } from 'node:crypto';
import { budget, daemonSet, deployment, node, pod, type KubeObject, type PodOptions } from '@taintdeck/lab';

export const poolCount = 20;
export const podsPerNode = 30;
const replicas = 20;
const daemons = ['network-agent', 'log-shipper'];
const namespaceCount = 50;

export const nodeName = (index: number): string => `node-${String(index).padStart(5, '0')}`;
const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Half of the pools are dedicated to a team, and two are spot capacity. */
function taintsOfPool(pool: number): string[] {
  if (pool >= 10) return [`dedicated=team-${pool}:NoSchedule`];
  return pool >= 8 ? ['spot=true:PreferNoSchedule'] : [];
}

export function benchNode(index: number): KubeObject {
  const pool = index % poolCount;
  const labels = {
    pool: `pool-${pool}`,
    'topology.kubernetes.io/zone': `zone-${index % 3}`,
    'node.kubernetes.io/instance-type': `size-${pool % 4}`,
    ...(index < 500 && { batch: 'first' }),
  };
  const made = node(nodeName(index), { labels, taints: taintsOfPool(pool) });
  const images = Array.from({ length: 12 }, (_, image) => ({
    names: [`example.invalid/service-${image}@sha256:${hashOf(String(image))}`],
    sizeBytes: 50_000_000 + image,
  }));
  return { ...made, status: { ...made.status, images } };
}

/** What makes a real pod 4 to 5 KB, none of which bears on placement. */
function bulk(name: string): PodOptions['podSpec'] {
  const probe = { httpGet: { path: '/healthz', port: 8080 } };
  const container = {
    name: 'main',
    image: `example.invalid/${name}@sha256:${hashOf(name)}`,
    env: Array.from({ length: 8 }, (_, index) => ({
      name: `SETTING_${index}`,
      value: hashOf(`${name}${index}`).slice(0, 32),
    })),
    ports: [{ name: 'http', containerPort: 8080 }],
    resources: { requests: { cpu: '250m', memory: '512Mi' }, limits: { memory: '1Gi' } },
    livenessProbe: probe,
    readinessProbe: probe,
    volumeMounts: [{ name: 'config', mountPath: '/etc/config' }],
  };
  return { containers: [container], volumes: [{ name: 'config', configMap: { name } }] };
}

function placedOn(pool: number, variant: number): PodOptions {
  const tolerations = pool >= 10 ? [{ key: 'dedicated', value: `team-${pool}`, effect: 'NoSchedule' }] : [];
  if (variant % 5 === 0) {
    const values = [`pool-${pool}`, `pool-${(pool + 1) % 10}`];
    const nodeSelectorTerms = [{ matchExpressions: [{ key: 'pool', operator: 'In', values }] }];
    const nodeAffinity = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } };
    return { tolerations, affinity: { nodeAffinity } };
  }
  return pool >= 10 ? { tolerations, nodeSelector: { pool: `pool-${pool}` } } : {};
}

function ownedBy(owner: KubeObject, object: KubeObject): KubeObject {
  const { apiVersion, kind, metadata } = owner;
  const reference = { apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true };
  return { ...object, metadata: { ...object.metadata, ownerReferences: [reference] } };
}

type Create = (object: KubeObject) => Promise<KubeObject>;
export type Task = (create: Create) => Promise<unknown>;

/** The whole cluster, as tasks that may run in any order. */
export function clusterTasks(nodeCount: number): Task[] {
  const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
    Array.from({ length: count }, (_, index) => make(index));
  const pinned = Math.round((nodeCount * podsPerNode) / 100);
  const deployed = nodeCount * (podsPerNode - daemons.length) - pinned;
  return [
    ...times<Task>(nodeCount, (index) => (create) => create(benchNode(index))),
    ...daemons.map((name) => daemonTask(name, nodeCount)),
    ...times(pinned, (index) => pinnedTask(index, nodeCount)),
    ...times(Math.ceil(deployed / replicas), (index) =>
      deploymentTask(index, Math.min(replicas, deployed - index * replicas), nodeCount),
    ),
  ];
}

function daemonTask(name: string, nodeCount: number): Task {
  const tolerations = [{ operator: 'Exists' }];
  const options = { namespace: 'kube-system', labels: { app: name }, tolerations, podSpec: bulk(name) };
  return async (create) => {
    const owner = await create(daemonSet(name, options));
    for (let index = 0; index < nodeCount; index++)
      await create(ownedBy(owner, pod(`${name}-${index}`, { ...options, nodeName: nodeName(index) })));
  };
}

function pinnedTask(index: number, nodeCount: number): Task {
  const home = (index * 3) % nodeCount;
  const options = {
    namespace: 'storage',
    tolerations: placedOn(home % poolCount, 1).tolerations,
    nodeSelector: { 'kubernetes.io/hostname': nodeName(home) },
    nodeName: nodeName(home),
    podSpec: bulk('disk'),
  };
  return (create) => create(pod(`disk-${index}`, options));
}

function deploymentTask(index: number, count: number, nodeCount: number): Task {
  const [name, pool, turn] = [`service-${index}`, index % poolCount, Math.floor(index / poolCount)];
  const options = {
    ...placedOn(pool, turn),
    namespace: `team-${index % namespaceCount}`,
    labels: { app: name },
    replicas: count,
    podSpec: bulk(name),
  };
  const poolSize = Math.ceil((nodeCount - pool) / poolCount);
  return async (create) => {
    const template = deployment(name, options);
    const revision = `${name}-${hashOf(name).slice(0, 10)}`;
    const replicaSet = {
      ...template,
      kind: 'ReplicaSet',
      metadata: { ...template.metadata, name: revision },
    };
    const owner = await create(ownedBy(await create(template), replicaSet));
    if (turn % 4 === 0) await create(budget(name, { namespace: options.namespace, maxUnavailable: 2 }));
    for (let replica = 0; replica < count; replica++) {
      const home = nodeName(pool + poolCount * ((turn * replicas + replica) % poolSize));
      await create(ownedBy(owner, pod(`${revision}-${replica}`, { ...options, nodeName: home })));
    }
  };
}
