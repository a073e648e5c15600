import * as lab from '@taintdeck/lab';
import {
  defaultClusterSettings,
  effectiveTolerations,
  explain,
  explainPod,
  podTolerations,
  schedulableOn,
  validateTolerations,
} from '@taintdeck/scheduling';
import fc from 'fast-check';
import pLimit from 'p-limit';
import * as random from './random-objects.test-kit';
import { inParallel, nameOf, patience, scale, seed, testTimeout } from './seeded.test-kit';
import { stateOfObjects } from '@taintdeck/kube/state-of-objects.test-kit';

const everything = [{ operator: 'Exists' }];

let plane;
let runtimeClasses;
const tally = [];

const sample = (arbitrary, count, salt) => fc.sample(arbitrary, { seed: seed * 100 + salt, numRuns: count });
const createAll = (objects) => inParallel(objects, (object) => plane.create(object));
const removeAll = (objects) => inParallel(objects, (object) => plane.remove(lab.pathOf(object)));
const retaint = (node, taints) => plane.patch(lab.pathOf(node), { spec: { taints } });
const podsIn = async (namespace) =>
  (await plane.get(`/api/v1/namespaces/${namespace}/pods`)).items.map((pod) => ({ ...pod, kind: 'Pod' }));

const randomNodes = (prefix, salt) =>
  createAll(
    sample(random.nodeOptions, 12 * scale, salt).map(({ labels, ...options }, index) => {
      const name = `${prefix}-${index}`;
      return lab.node(name, {
        ...options,
        labels: { ...labels, probe: name },
        allocatable: { pods: '5000' },
      });
    }),
  );
const randomWorkloads = (nodes, count, salt) =>
  sample(random.workloadOptions(nodes.map(nameOf), runtimeClasses.map(nameOf)), count * scale, salt);

/** Fails on any difference, and also if all outcomes are alike, since that would prove little. */
function expectSame(what, predicted, observed) {
  expect(predicted).toEqual(observed);
  const outcomes = Object.values(observed).map((outcome) => JSON.stringify(outcome));
  const kinds = [...new Set(outcomes)].sort();
  expect(kinds.length).toBeGreaterThan(1);
  const spread = kinds.map((kind) => `${kind}: ${outcomes.filter((outcome) => outcome === kind).length}`);
  tally.push(`${outcomes.length} ${what}${kinds.length <= 4 ? ` (${spread.join(', ')})` : ''}`);
}

const byPair = (state, outcomeOf) =>
  Object.fromEntries(
    state.workloads.flatMap((workload) =>
      state.nodes.map((node) => [`${workload.name} on ${node.name}`, outcomeOf(workload, node)]),
    ),
  );

beforeAll(async () => {
  plane = await lab.borrowControlPlane();
  runtimeClasses = await createAll(
    sample(random.runtimeClassOptions, 4 * scale, 0).map((options, index) =>
      lab.runtimeClass(`class-${index}`, options),
    ),
  );
}, testTimeout);

afterAll(async () => {
  const { gitVersion } = await plane.get('/version');
  await plane.stop();
  process.stderr.write(
    `Kubernetes ${gitVersion}, seed ${seed}, scale ${scale}. Agreed on:\n  ${tally.join('\n  ')}\n`,
  );
});

describe('the engine against a real control plane', () => {
  it('refuses the tolerations that the API server refuses, blaming the same fields', async () => {
    const [predicted, observed] = [{}, {}];
    await inParallel(sample(random.anyToleration, 60 * scale, 1), async (toleration) => {
      const pod = lab.pod('checked', { tolerations: [toleration] });
      const { body } = await plane.request('POST', '/api/v1/namespaces/default/pods?dryRun=All', pod);
      const fields = (problems) => [...new Set(problems.map(({ field }) => field.split('.').at(-1)))].sort();
      observed[JSON.stringify(toleration)] = fields(body.details?.causes ?? []);
      predicted[JSON.stringify(toleration)] = fields(
        validateTolerations([toleration], defaultClusterSettings),
      );
    });
    expectSame('validations', predicted, observed);
  });

  it(
    'evicts the pods that the eviction controller evicts, at the same time',
    async () => {
      // Marker pods on each node go at known times, so the order of deletions dates the others without a clock.
      const markers = [3, 9, 15];
      const seconds = [0, -5, 6, 6, 12, 12, 3600, 9_223_372_037, 18_446_744_079];
      const namespace = 'eviction';
      const taintLists = sample(random.evictingTaints, 8 * scale, 2);
      const nodes = await createAll(taintLists.map((_, index) => lab.node(`evicting-${index}`)));
      const kept = (name, node, tolerations) => {
        const pod = lab.pod(`${nameOf(node)}-${name}`, { namespace, nodeName: nameOf(node), tolerations });
        return { ...pod, metadata: { ...pod.metadata, finalizers: ['example.com/observe'] } };
      };
      const marker = (tolerationSeconds) => [{ operator: 'Exists', effect: 'NoExecute', tolerationSeconds }];
      const createPodsOn = (node, index) =>
        createAll([
          ...markers.map((after) => kept(`marker-${after}`, node, marker(after))),
          ...sample(random.tolerations(seconds, 12), 14, 1000 + index).map((each, n) => kept(n, node, each)),
        ]);
      const evicting = (index) => taintLists[index].some(({ effect }) => effect === 'NoExecute');
      const markerGone = (index, after) =>
        lab.eventually(async () => {
          const path = `/api/v1/namespaces/${namespace}/pods/evicting-${index}-marker-${after}`;
          return !evicting(index) || Boolean((await plane.get(path)).metadata.deletionTimestamp);
        }, patience);
      // Older controllers find a node's pods through an index of the node lifecycle controller, which the
      // lab leaves off. There the taints come first, and each timer starts when its pod arrives.
      const taintsFirst = Number.parseInt((await plane.get('/version')).minor) < 34;
      const taint = (node, index) => retaint(node, taintLists[index]);
      const [first, second] = taintsFirst ? [taint, createPodsOn] : [createPodsOn, taint];
      const earlier = await inParallel(nodes, first);
      await controllerHasCaughtUp();
      // A few nodes at a time, so that the controller's rate limit never reorders deletions.
      const later = await pLimit(4).map(nodes, async (node, index) => {
        const result = await second(node, index);
        await markerGone(index, markers[0]);
        return result;
      });
      for (const index of nodes.keys()) await markerGone(index, markers.at(-1));

      const deleted = (await podsIn(namespace)).filter((pod) => pod.metadata.deletionTimestamp);
      const turnOf = new Map(deleted.map((pod) => [nameOf(pod), Number(pod.metadata.resourceVersion)]));
      const state = stateOfObjects([...earlier, ...later].flat());
      const [predicted, observed] = [{}, {}];
      for (const node of state.nodes) {
        for (const pod of state.podsOn(node.name).filter(({ name }) => !name.includes('marker'))) {
          const after = explainPod(state, pod, node).evictedAfterSeconds ?? Infinity;
          predicted[pod.name] = markers.find((time) => after < time) ?? 'stays';
          observed[pod.name] =
            markers.find((time) => turnOf.get(pod.name) < turnOf.get(`${node.name}-marker-${time}`)) ??
            (turnOf.has(pod.name) ? 'late' : 'stays');
        }
      }
      await removeAll(nodes);
      expectSame('evictions, by the marker that they precede', predicted, observed);
    },
    testTimeout,
  );

  it(
    'creates and keeps the daemon pods that the DaemonSet controller does',
    async () => {
      const namespace = 'daemons';
      const nodes = await randomNodes('daemon', 3);
      const daemonSets = randomWorkloads(nodes, 12, 4)
        // The controller would retry a pod that admission refuses for ever, and never settle.
        .map((options) =>
          options.nodeSelector?.zone ? { ...options, runtimeClassName: undefined } : options,
        )
        .map((options, index) => (index % 6 === 5 ? { ...options, nodeName: nameOf(nodes[index]) } : options))
        .map((options, index) => lab.daemonSet(`daemon-${index}`, { ...options, namespace }));
      await createAll(daemonSets);

      const nodeOf = ({ spec }) =>
        spec.nodeName ??
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]
          .matchFields[0].values[0];
      const settle = async (minReadySeconds, state, predicted) => {
        // A new generation, once observed, shows that the controller has looked at every node since the change.
        await inParallel(daemonSets, (each) => plane.patch(lab.pathOf(each), { spec: { minReadySeconds } }));
        return lab.eventually(async () => {
          const { items } = await plane.get(`/apis/apps/v1/namespaces/${namespace}/daemonsets`);
          expect(
            items.filter(({ metadata, status }) => status.observedGeneration !== metadata.generation),
          ).toEqual([]);
          const pods = await podsIn(namespace);
          const present = new Set(pods.map((pod) => `${pod.metadata.labels.app} on ${nodeOf(pod)}`));
          const observed = byPair(state, (workload, node) => present.has(`${workload.name} on ${node.name}`));
          expect(predicted).toEqual(observed);
          return { pods, observed };
        }, patience);
      };

      const before = stateOfObjects([...nodes, ...daemonSets, ...runtimeClasses]);
      const created = byPair(before, (workload, node) => schedulableOn(before, workload).includes(node.name));
      const { pods, observed } = await settle(1, before, created);
      expectSame('daemon pod creations', created, observed);
      expectStoredTolerations('daemon pod', stateOfObjects([...daemonSets, ...runtimeClasses, ...pods]));

      const taintLists = sample(random.taints, nodes.length, 5);
      const changed = await inParallel(nodes, (node, index) => retaint(node, taintLists[index]));
      const after = stateOfObjects([...changed, ...daemonSets, ...runtimeClasses]);
      const remaining = byPair(after, (workload, node) => {
        const { shouldRun, shouldContinueRunning } = explain(after, workload, node).daemonSet;
        return shouldRun || (shouldContinueRunning && created[`${workload.name} on ${node.name}`]);
      });
      expectSame('daemon pods after new taints', remaining, (await settle(2, after, remaining)).observed);
      await removeAll([...daemonSets, ...nodes]);
    },
    testTimeout,
  );

  it(
    'allows the nodes that the scheduler allows',
    async () => {
      const namespace = 'probes';
      const nodes = await randomNodes('probed', 6);
      const options = randomWorkloads(nodes, 24, 7);
      const deployments = options.map((each, index) =>
        lab.deployment(`web-${index}`, { ...each, namespace }),
      );
      const state = stateOfObjects([...nodes, ...deployments, ...runtimeClasses]);
      const probe = (app, node, each) => {
        const nodeSelector = { ...each.nodeSelector, probe: nameOf(node) };
        const pod = lab.pod(`${app}-${nameOf(node)}`, { ...each, namespace, nodeSelector });
        // The finalizer keeps the evidence if the pod is evicted after it is bound.
        return {
          ...pod,
          metadata: { ...pod.metadata, labels: { app }, finalizers: ['example.com/observe'] },
        };
      };
      const decided = (isDecided) =>
        lab.eventually(async () => {
          const pods = await podsIn(namespace);
          return pods.every(isDecided) && pods;
        }, patience);

      // Until the scheduler has used every node, "unschedulable" might only mean "not seen yet".
      await createAll(nodes.map((node) => probe('any', node, { tolerations: everything })));
      await decided((pod) => pod.spec.nodeName);
      await inParallel(
        options.flatMap((each, index) => nodes.map((node) => probe(`web-${index}`, node, each))),
        async (pod) => {
          const { status, body } = await plane.request('POST', `/api/v1/namespaces/${namespace}/pods`, pod);
          if (status !== 201) expect(body.message).toMatch(/conflict: runtimeClass/);
        },
      );
      const pods = await decided((pod) => pod.status.conditions?.some(({ type }) => type === 'PodScheduled'));

      const bound = new Set(pods.map((pod) => `${pod.metadata.labels.app} on ${pod.spec.nodeName}`));
      expectSame(
        'scheduling decisions',
        byPair(state, (workload, node) => schedulableOn(state, workload).includes(node.name)),
        byPair(state, (workload, node) => bound.has(`${workload.name} on ${node.name}`)),
      );
      const owned = pods
        .filter((pod) => pod.metadata.labels.app !== 'any')
        .map((pod) => {
          const ownerReferences = [{ kind: 'Deployment', name: pod.metadata.labels.app, controller: true }];
          return { ...pod, metadata: { ...pod.metadata, ownerReferences } };
        });
      expectStoredTolerations('pod', stateOfObjects([...deployments, ...runtimeClasses, ...owned]));
    },
    testTimeout,
  );
});

/** Events arrive in order, so a pod evicted from a new node shows that all earlier ones were seen. */
async function controllerHasCaughtUp() {
  const canary = await plane.create(lab.node('canary', { taints: ['canary:NoExecute'] }));
  const created = [];
  await lab.eventually(async () => {
    const present = (await podsIn('canary')).length;
    if (present < created.length) return true;
    const options = { namespace: 'canary', nodeName: 'canary' };
    created.push(await plane.create(lab.pod(`canary-${created.length}`, options)));
    return false;
  }, patience);
  await removeAll([canary]);
}

/** The list derived from each template is the one stored on its pods: same entries, order and origins. */
function expectStoredTolerations(what, state) {
  const running = state.workloads.filter((workload) => state.podsOf(workload).length > 0);
  const byName = (listOf) => Object.fromEntries(running.map((workload) => [workload.name, listOf(workload)]));
  expectSame(
    `${what} toleration lists`,
    byName((workload) => effectiveTolerations(state, workload)),
    byName((workload) => podTolerations(state, state.podsOf(workload)[0])),
  );
}
