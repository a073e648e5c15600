import { eventually, pathOf, startScheduler, type ControlPlane, type KubeObject } from '@taintdeck/lab';
import pLimit from 'p-limit';
import type { Bench } from './bench-context';
import { benchNode, poolCount } from './fleet-objects';

const [warmUp, sampleSize] = [30, 300];
const algorithmTime = 'scheduler_scheduling_algorithm_duration_seconds';
const maintenance = { key: 'maintenance', value: 'now', effect: 'NoExecute' };

const emptiedNodes = (nodeCount: number): KubeObject[] =>
  Array.from({ length: Math.ceil(nodeCount / poolCount) }, (_, index) => benchNode(index * poolCount));

/** The pods of `pool-0` that a controller would replace, in the order of their workloads. */
export async function podsToReplace({ plane, nodeCount }: Bench): Promise<KubeObject[]> {
  const lists = await pLimit(8).map(emptiedNodes(nodeCount), ({ metadata }) =>
    plane.get(`/api/v1/pods?resourceVersion=0&fieldSelector=spec.nodeName%3D${metadata.name ?? ''}`),
  );
  return lists
    .flatMap(({ items = [] }) => items)
    .filter(({ metadata }) => metadata.name?.startsWith('service-'))
    .sort((a, b) => pathOf(a).localeCompare(pathOf(b)));
}

/**
 * Milliseconds that kube-scheduler, as it is configured by default, says that it took to choose a node for each
 * of an even sample of the replacements. They come one at a time, so that binding takes no core from it.
 * No controller runs, so the taint evicts nothing, and the cluster is left as it was.
 */
export async function schedulerMsPerPod(
  { plane, nodeCount }: Bench,
  evicted: readonly KubeObject[],
): Promise<{ all: number; withoutVolumes: number }> {
  const count = Math.min(evicted.length, warmUp + sampleSize);
  const sample = Array.from(
    { length: count },
    (_, index) => evicted[Math.floor((index * evicted.length) / count)],
  )
    .filter((pod) => pod !== undefined)
    .map(replacementOf);
  const warming = sample.filter((_, index) => index % Math.ceil(count / warmUp) === 0);
  const setTaints = (taints: readonly object[]): Promise<unknown> =>
    pLimit(16).map(emptiedNodes(nodeCount), (node) => plane.patch(pathOf(node), { spec: { taints } }));

  const scheduler = await startScheduler(plane);
  try {
    await setTaints([maintenance]);
    for (const pod of warming) await place(plane, pod);
    const measured = sample.filter((pod) => !warming.includes(pod));
    const hasVolumes = ({ spec }: KubeObject): boolean =>
      (spec?.volumes as object[]).some((volume) => 'persistentVolumeClaim' in volume);
    const before = await scheduler.metrics();
    const meanAfter = async (pods: readonly KubeObject[]): Promise<number> => {
      for (const pod of pods) await place(plane, pod);
      const after = await scheduler.metrics();
      const growth = (name: string): number => after(name) - before(name);
      return (growth(`${algorithmTime}_sum`) / growth(`${algorithmTime}_count`)) * 1000;
    };
    // Volumes can cost the scheduler far more than the rest, so the mean is also taken before those pods come.
    const withoutVolumes = await meanAfter(measured.filter((pod) => !hasVolumes(pod)));
    return { withoutVolumes, all: await meanAfter(measured.filter(hasVolumes)) };
  } finally {
    await scheduler.stop();
    await pLimit(16).map(sample, (pod) => plane.remove(pathOf(pod)));
    await setTaints([]);
  }
}

function replacementOf({ metadata, spec }: KubeObject): KubeObject {
  const { name = '', namespace, labels, ownerReferences } = metadata;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `again-${name}`, namespace, labels, ownerReferences },
    spec: { ...spec, nodeName: undefined },
  };
}

/** The first one waits until the scheduler has read the whole cluster. */
async function place(plane: ControlPlane, pod: KubeObject): Promise<void> {
  await plane.create(pod);
  await eventually(async () => (await plane.get(pathOf(pod))).spec?.nodeName !== undefined, {
    what: `a node for ${pathOf(pod)}`,
    intervalMs: 30,
    timeoutMs: 600_000,
  });
}
