import * as lab from '@taintdeck/lab';
import { inParallel, nameOf, patience } from './seeded.test-kit';
import { storedObjects } from '@taintdeck/kube/state-of-objects.test-kit';

export const isWorkload = ({ kind }) => kind === 'Deployment' || kind === 'StatefulSet';
export const isBound = (pod) => Boolean(pod.spec.nodeName);
export const podsOf = (objects, workload) =>
  objects.filter(
    ({ kind, metadata }) =>
      kind === 'Pod' &&
      metadata.namespace === workload.metadata.namespace &&
      metadata.labels.app === nameOf(workload),
  );

/** Runs the scheduler, and stands in for the kubelets and the collector of orphaned pods. */
export async function startSettling(plane) {
  const start = () => lab.startScheduler(plane, { podMaxBackoffSeconds: 1 });
  let scheduler = await start();

  /** The pods, once no controller has anything left to do. */
  async function restingPods() {
    const objects = await storedObjects(plane, ['Node', 'Deployment', 'StatefulSet', 'Pod']);
    const nodes = new Map(objects.filter(({ kind }) => kind === 'Node').map((node) => [nameOf(node), node]));
    const pods = objects.filter(({ kind }) => kind === 'Pod');
    const orphans = pods.filter((pod) => isBound(pod) && !nodes.has(pod.spec.nodeName));
    await inParallel(orphans, (pod) =>
      plane.request('DELETE', lab.pathOf(pod), { preconditions: { uid: pod.metadata.uid } }),
    );
    await lab.markRunning(plane);
    const isMoving = ({ metadata, spec, status }) => {
      if (metadata.deletionTimestamp) return true;
      if (!spec.nodeName) return !status.conditions;
      const isTolerated = (taint) => spec.tolerations.some(({ key }) => key === taint.key);
      return (
        status.phase !== 'Running' || nodes.get(spec.nodeName)?.spec.taints?.every(isTolerated) === false
      );
    };
    const isIncomplete = (workload) => {
      const own = podsOf(pods, workload);
      const waits = workload.spec.podManagementPolicy === 'OrderedReady' && lowerOrdinalWaits(workload, own);
      return own.length !== workload.spec.replicas && !waits;
    };
    const busy = [...orphans, ...pods.filter(isMoving), ...objects.filter(isWorkload).filter(isIncomplete)];
    if (busy.length > 0) throw new Error(`Not at rest: ${busy.map(lab.pathOf).join(', ')}`);
    return pods;
  }

  const layoutOf = (pods) =>
    pods.map(({ metadata, spec, status }) => [metadata.uid, spec.nodeName, status.nominatedNodeName]).join();

  return {
    /** A pod stays Pending when a scheduler that has just read the whole cluster fails to place it too. */
    async settle() {
      for (;;) {
        const before = await lab.eventually(restingPods, patience);
        await scheduler.stop();
        scheduler = await start();
        const after = await lab.eventually(async () => {
          const refused = (await scheduler.metrics())('scheduler_pending_pods', 'unschedulable');
          const pods = await restingPods();
          return refused === pods.filter((pod) => !isBound(pod)).length && pods;
        }, patience);
        if (layoutOf(after) === layoutOf(before)) return after;
      }
    },
    stop: () => scheduler.stop(),
  };
}

/** The first ordinal of a StatefulSet that is not bound, or its number of replicas. */
export function firstUnplaced(set, pods) {
  const bound = new Set(pods.filter(isBound).map(nameOf));
  let ordinal = 0;
  while (ordinal < set.spec.replicas && bound.has(`${nameOf(set)}-${ordinal}`)) ordinal++;
  return ordinal;
}

function lowerOrdinalWaits(set, pods) {
  return pods.some((pod) => nameOf(pod) === `${nameOf(set)}-${firstUnplaced(set, pods)}`);
}
