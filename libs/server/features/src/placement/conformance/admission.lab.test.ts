import * as lab from '@taintdeck/lab';
import {
  defaultClusterSettings,
  effectiveTolerations,
  podTolerations,
  schedulableOn,
} from '@taintdeck/scheduling';
import fc from 'fast-check';
import { tolerations } from './random-objects.test-kit';
import { draw, inParallel, nameOf, report, scale, sometimes, testTimeout } from './seeded.test-kit';
import { stateOfObjects, storedObjects } from '@taintdeck/kube/state-of-objects.test-kit';

const plugins = ['ExtendedResourceToleration', 'PodTolerationRestriction', 'PodNodeSelector'];
const gpu = 'example.com/gpu';
const team = { key: 'example.com/team', operator: 'Equal', value: 'a', effect: 'NoSchedule' };
const conditions = ['not-ready', 'unreachable', 'memory-pressure'].map((name) => ({
  key: `node.kubernetes.io/${name}`,
  operator: 'Exists',
}));
const annotated = (rules) => ({
  annotations: Object.fromEntries(
    Object.entries(rules).map(([name, value]) => [
      `scheduler.alpha.kubernetes.io/${name}`,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]),
  ),
});
const namespaces = [
  lab.namespace('plain'),
  lab.namespace('selecting', annotated({ 'node-selector': 'zone=a,disk=ssd' })),
  lab.namespace('tolerating', annotated({ defaultTolerations: [team, { key: 'gpu', operator: 'Exists' }] })),
  lab.namespace('limiting', annotated({ tolerationsWhitelist: [...conditions, team] })),
  lab.namespace(
    'emptied',
    annotated({ 'node-selector': '', defaultTolerations: [], tolerationsWhitelist: [] }),
  ),
];
const taintLists = [
  [],
  [`${gpu}:NoSchedule`],
  [`${gpu}:NoExecute`],
  [team],
  [`${conditions[2].key}:NoSchedule`],
];
const nodes = taintLists.flatMap((taints, index) =>
  ['a', 'b'].map((zone) =>
    lab.node(`node-${index}${zone}`, { taints, labels: { zone, disk: 'ssd' }, allocatable: { [gpu]: '8' } }),
  ),
);

const container = (name) =>
  fc.record({
    name: fc.constant(name),
    image: fc.constant('example.invalid/pause:1'),
    resources: fc.constantFrom(
      {},
      { requests: { cpu: '100m' } },
      { requests: { cpu: '0' } },
      { limits: { memory: '1Gi' } },
      { requests: { 'ephemeral-storage': '1Gi' } },
      { limits: { [gpu]: '1' } },
      { limits: { 'vendor.example/fpga': '1', [gpu]: '2' } },
    ),
  });
const templateOptions = fc.record({
  namespace: fc.constantFrom(...namespaces.map(nameOf)),
  tolerations: sometimes(tolerations([3600], 2)),
  nodeSelector: sometimes(fc.record({ zone: fc.constantFrom('a', 'b') }), 4),
  runtimeClassName: sometimes(fc.constant('sandbox'), 5),
  podSpec: fc.record({
    containers: fc.tuple(container('main')),
    initContainers: sometimes(fc.tuple(container('first')), 4),
  }),
});
const templates = draw(templateOptions, 120 * scale, 60).map((options, index) =>
  lab.statefulSet(`asked-${index}`, options),
);
/** The only workloads that have pods, from which the engine must learn what admission does to all others. */
const witnesses = namespaces.map(({ metadata: { name } }) =>
  lab.statefulSet('witness', {
    namespace: name,
    requests: { cpu: '1', ...(name === 'plain' && { [gpu]: '1' }) },
  }),
);

const podFrom = ({ apiVersion, kind, metadata: { name, namespace, uid }, spec: { template } }) => {
  const ownerReferences = [{ apiVersion, kind, name, uid, controller: true }];
  const metadata = { ...template.metadata, name: `${name}-0`, namespace, ownerReferences };
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec: template.spec };
};

describe.each([
  ['on', true],
  ['off', false],
])('with the admission plugins %s', (_, on) => {
  let objects;
  /** By template: the pod of a dry run, or null where admission refuses it. */
  const admitted = new Map();

  beforeAll(async () => {
    const apiServerFlags = on ? [`--enable-admission-plugins=${plugins.join(',')}`] : [];
    const plane = await lab.startControlPlane({ controllers: false, apiServerFlags });
    try {
      const sandbox = lab.runtimeClass('sandbox', { tolerations: [{ key: gpu, operator: 'Exists' }] });
      await inParallel([...namespaces, ...nodes, sandbox], (object) => plane.create(object));
      await inParallel(witnesses, async (each) => plane.create(podFrom(await plane.create(each))));
      await inParallel(templates, async (each) => {
        const pod = podFrom(await plane.create(each));
        const path = `/api/v1/namespaces/${pod.metadata.namespace}/pods?dryRun=All`;
        const { status, body } = await plane.request('POST', path, pod);
        if (status !== 201) expect(body.message).toMatch(/whitelist|node label selector/);
        admitted.set(nameOf(each), status === 201 ? body : null);
      });
      objects = await storedObjects(plane);
    } finally {
      await plane.stop();
    }
  }, testTimeout);

  const each = (valueOf) => Object.fromEntries(plugins.map((plugin) => [plugin, valueOf(plugin)]));
  const setTo = (value) => ({ ...defaultClusterSettings, admission: each(() => value) });

  function expectWhatDryRunsGet(state) {
    const listed = (entries) => entries.map(({ toleration }) => toleration);
    const [predicted, observed] = [{}, {}];
    for (const workload of state.workloads.filter(({ name }) => admitted.has(name))) {
      const [key, stored] = [`${workload.namespace}/${workload.name}`, admitted.get(workload.name)];
      predicted[key] = { nodes: schedulableOn(state, workload) };
      observed[key] = { nodes: [] };
      if (!stored) continue;
      // A cluster of that pod alone, in which nothing is left to infer or add.
      const pod = { ...stored, metadata: { ...stored.metadata, ownerReferences: undefined } };
      const plain = stateOfObjects(
        [...nodes, ...objects.filter(({ kind }) => kind === 'RuntimeClass'), pod],
        setTo(false),
      );
      const [itself] = plain.workloads;
      predicted[key].tolerations = listed(effectiveTolerations(state, workload));
      observed[key] = {
        nodes: schedulableOn(plain, itself),
        tolerations: listed(podTolerations(plain, plain.podsOf(itself)[0])),
      };
    }
    expect(Object.keys(predicted)).toHaveLength(templates.length);
    expect(predicted).toEqual(observed);
  }

  it('infers that from a few pods, and predicts what a dry run of each other template gets', () => {
    const state = stateOfObjects(objects);
    expect(each((plugin) => state.admission.plugins[plugin].on)).toEqual(each(() => on));
    expectWhatDryRunsGet(state);
    const refused = [...admitted.values()].filter((pod) => !pod).length;
    expect(refused > 0).toBe(on);
    report([`agreed on ${admitted.size} dry runs, of which admission refused ${refused}.`]);
  });

  it('predicts the same from a setting, with no pod to learn from', () => {
    const withoutPods = objects.filter(({ kind }) => kind !== 'Pod');
    expectWhatDryRunsGet(stateOfObjects(withoutPods, setTo(on)));
  });
});
