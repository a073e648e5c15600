import pLimit from 'p-limit';
import type { ApiClient, KubeObject } from './api-client';
import { eventually } from './eventually';
import { markRunning } from './kubelets';

interface Owner {
  readonly kind: string;
  readonly uid: string;
}

const writesAtOnce = 16;
const ownerOf = (object: KubeObject): Owner | undefined =>
  (object.metadata.ownerReferences as Owner[] | undefined)?.[0];
const isBound = (object: KubeObject): boolean => object.kind === 'Pod' && object.spec?.nodeName !== undefined;

/** With no kubelet to confirm it, a pod with a grace period would never finish terminating. */
function withoutGracePeriods(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  if ('containers' in value) return { ...value, terminationGracePeriodSeconds: 0 };
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withoutGracePeriods(member)]));
}

function asNew(object: KubeObject): KubeObject {
  const { uid, resourceVersion, creationTimestamp, generation, ownerReferences, ...metadata } =
    object.metadata;
  return { ...(withoutGracePeriods(object) as KubeObject), metadata };
}

async function createAll(plane: ApiClient, objects: readonly KubeObject[]): Promise<void> {
  await pLimit(writesAtOnce).map(objects, (object) => plane.create(asNew(object)));
}

/** Karpenter's kind without Karpenter: the pools can be read, and never grow. */
async function createNodePools(plane: ApiClient, pools: readonly KubeObject[]): Promise<void> {
  if (pools.length === 0) return;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  await plane.create({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'nodepools.karpenter.sh' },
    spec: {
      group: 'karpenter.sh',
      scope: 'Cluster',
      names: { kind: 'NodePool', plural: 'nodepools' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  });
  const path = '/apis/karpenter.sh/v1/nodepools';
  for (const pool of pools) {
    await eventually(async () => (await plane.request('POST', path, asNew(pool))).status === 201, {
      what: `the NodePool ${pool.metadata.name ?? ''}`,
    });
  }
}

/**
 * Loads a dump into a control plane that runs its controllers, and waits until as many pods run as in the dump.
 * Pods go first, as orphans on their old nodes, and their controllers adopt them; that also brings back
 * pods that the scheduler would no longer place. Pods that a controller would replace are left for it to make.
 */
export async function seedCluster(plane: ApiClient, objects: readonly KubeObject[]): Promise<void> {
  const byUid = new Map(objects.map((object) => [object.metadata.uid, object]));
  const isKept = (pod: KubeObject): boolean => {
    const owner = ownerOf(pod);
    const strategy = byUid.get(owner?.uid)?.spec?.updateStrategy as { type?: string } | undefined;
    return !owner || owner.kind === 'ReplicaSet' || strategy?.type === 'OnDelete';
  };
  const ofKind = (...kinds: string[]): KubeObject[] =>
    objects.filter(({ kind = '' }) => kinds.includes(kind));

  await createNodePools(plane, ofKind('NodePool'));
  await createAll(
    plane,
    ofKind('Node', 'RuntimeClass', 'StorageClass', 'PersistentVolume', 'PersistentVolumeClaim'),
  );
  // A Pending pod must not find the room of one that has yet to be created.
  await createAll(plane, ofKind('Pod').filter(isKept).filter(isBound));
  await createAll(
    plane,
    ofKind('Pod').filter((pod) => isKept(pod) && !isBound(pod)),
  );
  await createAll(plane, ofKind('ReplicaSet'));
  const controllers = ofKind(
    'Deployment',
    'StatefulSet',
    'DaemonSet',
    'CronJob',
    'Job',
    'PodDisruptionBudget',
  );
  await createAll(plane, controllers);

  const wanted = objects.filter(isBound).length;
  await eventually(
    async () => {
      await markRunning(plane);
      const running = await plane.get('/api/v1/pods?fieldSelector=status.phase%3DRunning');
      return (running.items?.length ?? 0) >= wanted;
    },
    { what: `${wanted} running pods`, intervalMs: 300, timeoutMs: 170_000 },
  );
}
