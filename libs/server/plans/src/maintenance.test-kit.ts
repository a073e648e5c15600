import { eventually, namespace, node, type ControlPlane } from '@taintdeck/lab';
import { nodePath, podsPath, watchEvents } from './plans.test-kit';

export const zoneLabel = 'topology.kubernetes.io/zone';

export const evacuating = (pool: string, fields = {}, edit: object = { cordon: true }) => ({
  reason: `Patch ${pool}`,
  strategy: 'evacuate',
  taints: [{ clusters: ['lab'], selector: `pool=${pool}`, ...edit }],
  ...fields,
});

export const phasesOf = ({ steps }) =>
  Object.fromEntries(steps.map((step) => [step.subject.name, step.phase]));
export const inPhase = ({ steps }, phase) =>
  steps.filter((step) => step.phase === phase).map((step) => step.subject.name);

/** Oldest first. A lifted cordon has no field manager, so one whose answer was lost is only perhaps the plan's. */
export const cordonsOf = async (plans, name) =>
  (await plans.changesOf(name, 'cordon'))
    .reverse()
    .map(({ after, planId, unconfirmedPlanId }) =>
      after ? `cordon by ${planId}` : `uncordon by ${planId ?? unconfirmedPlanId}`,
    );

const isReady = ({ metadata, status }) =>
  !metadata.deletionTimestamp &&
  status.conditions?.some(({ type, status: is }) => type === 'Ready' && is === 'True');

/** Each test has a pool and a namespace of one name, on a control plane that has yet to be started. */
export function poolsOn(plane: () => ControlPlane) {
  const nodesOf = async (pool) => (await plane().get(`/api/v1/nodes?labelSelector=pool%3D${pool}`)).items;
  const podsOf = async (pool) => (await plane().get(podsPath(pool))).items;

  const untilReady = (pool, count) =>
    eventually(async () => {
      expect((await podsOf(pool)).filter(isReady)).toHaveLength(count);
      const { items } = await plane().get(`/apis/policy/v1/namespaces/${pool}/poddisruptionbudgets`);
      return items.every(
        ({ status }) => status.expectedPods > 0 && status.currentHealthy === status.expectedPods,
      );
    });

  return {
    podsOf,
    untilReady,
    async create(pool, size, { zones = 1, pods = 0, objects = (_placed) => [], nodeOptions = {} } = {}) {
      const names = Array.from({ length: size }, (_, index) => `${pool}-${index + 1}`);
      const labelsOf = (index) => ({ pool, [zoneLabel]: 'abc'[index % zones] });
      await plane().create(namespace(pool));
      await Promise.all(
        names.map((name, index) => plane().create(node(name, { labels: labelsOf(index), ...nodeOptions }))),
      );
      await Promise.all(
        names.map((name) =>
          plane().patch(`${nodePath(name)}/status`, { status: { nodeInfo: { bootID: 'first' } } }),
        ),
      );
      for (const object of objects({ namespace: pool, nodeSelector: { pool } })) await plane().create(object);
      await untilReady(pool, pods);
      return names;
    },
    cordoned: async (pool) =>
      (await nodesOf(pool)).filter(({ spec }) => spec.unschedulable).map(({ metadata }) => metadata.name),
    setReady: (name, ready, bootID?) =>
      plane().patch(`${nodePath(name)}/status`, {
        status: { conditions: [{ type: 'Ready', status: ready }], nodeInfo: { bootID } },
      }),

    /** Follows the API server's own events, so that it misses no moment, however short. */
    async witness(pool) {
      const [nodes, pods] = await Promise.all([plane().get('/api/v1/nodes'), plane().get(podsPath(pool))]);
      const watches = [
        watchEvents(plane(), '/api/v1/nodes', nodes.metadata.resourceVersion),
        watchEvents(plane(), podsPath(pool), pods.metadata.resourceVersion),
      ];
      return async function verdict() {
        // Once these have come through, so has everything before them.
        const marked = { metadata: { annotations: { witnessed: crypto.randomUUID() } } };
        const [[lastNode], [lastPod]] = await Promise.all([nodesOf(pool), podsOf(pool)]);
        await plane().patch(nodePath(lastNode.metadata.name), marked);
        await plane().patch(`${podsPath(pool)}/${lastPod.metadata.name}`, marked);
        const isMark = ({ object }) =>
          object.metadata.annotations?.witnessed === marked.metadata.annotations.witnessed;
        await eventually(() => watches.every(({ events }) => events.some(isMark)));
        for (const watch of watches) watch.stop();
        return replay(
          pool,
          pods.items,
          watches.flatMap(({ events }) => events),
        );
      };
    },
  };
}

function replay(pool, firstPods, events) {
  const ready = new Map(firstPods.filter(isReady).map(({ metadata }) => [metadata.uid, metadata.labels.app]));
  const readyOf = (app) => [...ready.values()].filter((each) => each === app).length;
  const fewestReady = Object.fromEntries([...ready.values()].map((app) => [app, readyOf(app)]));
  const out = new Map();
  const seen = { fewestReady, mostOut: 0, mostZones: 0, taken: [], readyAtBatchStart: [] };
  const version = ({ object }) => Number(object.metadata.resourceVersion);
  for (const { type, object } of events.toSorted((a, b) => version(a) - version(b))) {
    const { name, uid, labels } = object.metadata;
    if (object.kind === 'Pod') {
      if (type !== 'DELETED' && isReady(object)) ready.set(uid, labels.app);
      else ready.delete(uid);
      fewestReady[labels.app] = Math.min(fewestReady[labels.app], readyOf(labels.app));
    } else if (labels.pool === pool && (type === 'DELETED' || !object.spec.unschedulable)) out.delete(name);
    else if (labels.pool === pool && !out.has(name)) {
      if (out.size === 0) seen.readyAtBatchStart.push(ready.size);
      out.set(name, labels[zoneLabel]);
      seen.taken.push(name);
      seen.mostOut = Math.max(seen.mostOut, out.size);
      seen.mostZones = Math.max(seen.mostZones, new Set(out.values()).size);
    }
  }
  return seen;
}
