import { createHash } from 'node:crypto';
import {
  attachment,
  boundClaim,
  budget,
  claimSpec,
  csiNode,
  daemonSet,
  deployment,
  node,
  pod,
  statefulSet,
  storageClass,
  type KubeObject,
  type PodOptions,
} from '@taintdeck/lab';

/** Raise it when the objects change, so that clusters that were seeded earlier are seeded again. */
export const layoutVersion = 2;
export const poolCount = 20;
export const podsPerNode = 30;
const replicas = 20;
const daemons = ['network-agent', 'log-shipper'];
const namespaceCount = 50;
const zoneKey = 'topology.kubernetes.io/zone';
const hostKey = 'kubernetes.io/hostname';
const driver = 'disk.csi.example.com';
const disks = { storageClass: 'zonal', driver };

export const nodeName = (index: number): string => `node-${String(index).padStart(5, '0')}`;
const zoneOf = (index: number): string => `zone-${index % 3}`;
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
    [zoneKey]: zoneOf(index),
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
function bulk(name: string): { containers: object[]; volumes: object[] } {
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
    (create) => create(storageClass(disks.storageClass, { provisioner: driver })),
    ...times<Task>(nodeCount, (index) => (create) => create(benchNode(index))),
    ...times<Task>(nodeCount, (index) => (create) => create(csiNode(nodeName(index), { [driver]: 25 }))),
    ...daemons.map((name) => daemonTask(name, nodeCount)),
    ...times(pinned, (index) => pinnedTask(index, nodeCount)),
    ...times(Math.ceil(deployed / replicas), (index) =>
      serviceTask(index, Math.min(replicas, deployed - index * replicas), nodeCount),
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
    nodeSelector: { [hostKey]: nodeName(home) },
    nodeName: nodeName(home),
    podSpec: bulk('disk'),
  };
  return (create) => create(pod(`disk-${index}`, options));
}

const turnOf = (service: number): number => Math.floor(service / poolCount);

/** Of the services of each pool, a ninth each use spread, anti-affinity and volumes. */
const constraintOf = (service: number): string | undefined =>
  ({ 1: 'spread', 4: 'anti-affinity', 7: 'volumes' })[turnOf(service) % 9];

export function serviceOf(index: number): { kind: string; namespace: string; name: string } {
  const kind = constraintOf(index) === 'volumes' ? 'StatefulSet' : 'Deployment';
  return { kind, namespace: `team-${index % namespaceCount}`, name: `service-${index}` };
}

function optionsOfService(index: number): PodOptions {
  const { name, namespace } = serviceOf(index);
  const placed = placedOn(index % poolCount, turnOf(index));
  const options = { ...placed, namespace, labels: { app: name }, podSpec: bulk(name) };
  const labelSelector = { matchLabels: options.labels };
  if (constraintOf(index) === 'anti-affinity') {
    const requiredDuringSchedulingIgnoredDuringExecution = [{ topologyKey: hostKey, labelSelector }];
    const podAntiAffinity = { requiredDuringSchedulingIgnoredDuringExecution };
    return { ...options, affinity: { ...placed.affinity, podAntiAffinity } };
  }
  if (constraintOf(index) !== 'spread') return options;
  const topologySpreadConstraints = (turnOf(index) % 2 ? [zoneKey] : [zoneKey, hostKey]).map(
    (topologyKey) => ({
      topologyKey,
      labelSelector,
      maxSkew: 1,
      whenUnsatisfiable: 'DoNotSchedule',
    }),
  );
  return { ...options, podSpec: { ...options.podSpec, topologySpreadConstraints } };
}

function serviceTask(index: number, count: number, nodeCount: number): Task {
  const [{ kind, name, namespace }, pool, turn] = [serviceOf(index), index % poolCount, turnOf(index)];
  const poolSize = Math.ceil((nodeCount - pool) / poolCount);
  const homes = Array.from(
    { length: count },
    (_, replica) => pool + poolCount * ((turn * replicas + replica) % poolSize),
  );
  return async (create) => {
    if (turn % 4 === 0) await create(budget(name, { namespace, maxUnavailable: 2 }));
    const createWorkload = kind === 'StatefulSet' ? createStatefulSet : createDeployment;
    await createWorkload(create, name, optionsOfService(index), homes);
  };
}

async function createDeployment(
  create: Create,
  name: string,
  options: PodOptions,
  homes: readonly number[],
): Promise<void> {
  const template = deployment(name, { ...options, replicas: homes.length });
  const revision = `${name}-${hashOf(name).slice(0, 10)}`;
  const replicaSet = { ...template, kind: 'ReplicaSet', metadata: { ...template.metadata, name: revision } };
  const owner = await create(ownedBy(await create(template), replicaSet));
  for (const [replica, home] of homes.entries())
    await create(ownedBy(owner, pod(`${revision}-${replica}`, { ...options, nodeName: nodeName(home) })));
}

/** Each pod has a disk of its own, which is attached to its node and cannot leave its zone. */
async function createStatefulSet(
  create: Create,
  name: string,
  options: PodOptions,
  homes: readonly number[],
): Promise<void> {
  const spec = { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec(disks) }] };
  const owner = await create(statefulSet(name, { ...options, replicas: homes.length, spec }));
  for (const [ordinal, home] of homes.entries()) {
    const [podName, claimName] = [`${name}-${ordinal}`, `data-${name}-${ordinal}`];
    const where = { namespace: options.namespace, reachableFrom: { [zoneKey]: [zoneOf(home)] } };
    const [volume, claim] = boundClaim(claimName, { ...disks, ...where });
    for (const object of [volume, claim, attachment(volume, nodeName(home))]) await create(object);
    const volumes = [{ name: 'data', persistentVolumeClaim: { claimName } }, ...bulk(name).volumes];
    const podSpec = { ...options.podSpec, volumes };
    await create(ownedBy(owner, pod(podName, { ...options, podSpec, nodeName: nodeName(home) })));
  }
}

/** Whether it is a pod in `pool-0`, which the measured plan empties. */
export function isEmptied({ kind, spec }: KubeObject): boolean {
  return kind === 'Pod' && Number(String(spec?.nodeName).slice('node-'.length)) % poolCount === 0;
}
