import { findingsOf, assessImpact, schedulableOn, stateOf } from '@taintdeck/scheduling';
import { read, refusal } from '../read.test-kit';

const taint = { key: 'dedicated', value: 'data', effect: 'NoSchedule' };
const tolerations = [taint];
const nodeSelector = { pool: 'data' };
const object = (apiVersion, kind, name, spec, metadata = {}, status = undefined) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  spec,
  status,
});
const nodes = [
  object('v1', 'Node', 'data', { taints: [taint] }, { labels: nodeSelector }),
  object('v1', 'Node', 'plain', {}),
];
const template = (spec = {}) => ({ spec: { containers: [{ name: 'app' }], ...spec } });
const pinned = template({ tolerations, nodeSelector });
const barred = template({ nodeSelector });
const ownedBy = (kind, name) => ({ ownerReferences: [{ kind, name, uid: `uid-${name}`, controller: true }] });
const pod = (name, owner, labels = {}) =>
  object('v1', 'Pod', name, { nodeName: 'plain' }, { uid: `uid-${name}`, labels, ...owner });

const text = (objects) => [...nodes, ...objects].map((each) => JSON.stringify(each)).join('\n');

async function judged(...objects) {
  const { records, notes } = await read(text(objects));
  const state = stateOf(records);
  const each = (value) =>
    Object.fromEntries(
      state.workloads.map((workload) => [`${workload.kind} ${workload.name}`, value(workload)]),
    );
  return {
    state,
    notes,
    each,
    runsOn: each((workload) => schedulableOn(state, workload)),
    pods: each((workload) => state.podsOf(workload).map(({ name }) => name)),
  };
}

const rollout = (spec, metadata) => object('argoproj.io/v1alpha1', 'Rollout', 'web', spec, metadata);
const rayCluster = {
  headGroupSpec: { template: template() },
  workerGroupSpecs: [
    { groupName: 'good', replicas: 2, template: pinned },
    { groupName: 'bad', replicas: 2, template: barred },
  ],
};
const spark = { driver: {}, executor: { instances: 2, nodeSelector, tolerations } };
const strimzi = (kind, name, spec, metadata) =>
  object('kafka.strimzi.io/v1beta2', kind, name, spec, metadata);
const tolerant = { template: { pod: { tolerations } } };
const ofKafka = { labels: { 'strimzi.io/cluster': 'bus' } };

describe('each template is a workload of its own', () => {
  const rayRows = (kind) => ({
    [`${kind} x:head`]: ['plain'],
    [`${kind} x:good`]: ['data'],
    [`${kind} x:bad`]: [],
  });
  const sparkRows = (kind) => ({ [`${kind} x:driver`]: ['plain'], [`${kind} x:executor`]: ['data'] });

  it.each([
    ['Rollout', [rollout({ template: pinned })], { 'Rollout web': ['data'] }],
    [
      'Rollout with a workloadRef that comes later',
      [
        rollout({ workloadRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'base' } }),
        object('apps/v1', 'Deployment', 'base', { replicas: 0, template: pinned }),
      ],
      { 'Rollout web': ['data'], 'Deployment base': ['data'] },
    ],
    ['RayCluster', [object('ray.io/v1', 'RayCluster', 'x', rayCluster)], rayRows('RayCluster')],
    [
      'RayJob',
      [object('ray.io/v1', 'RayJob', 'x', { rayClusterSpec: rayCluster, submitterPodTemplate: barred })],
      { ...rayRows('RayJob'), 'RayJob x:submitter': [] },
    ],
    [
      'RayService',
      [object('ray.io/v1', 'RayService', 'x', { rayClusterConfig: rayCluster })],
      rayRows('RayService'),
    ],
    [
      'SparkApplication',
      [object('sparkoperator.k8s.io/v1beta2', 'SparkApplication', 'x', spark)],
      sparkRows('SparkApplication'),
    ],
    [
      'ScheduledSparkApplication',
      [object('sparkoperator.k8s.io/v1beta2', 'ScheduledSparkApplication', 'x', { template: spark })],
      sparkRows('ScheduledSparkApplication'),
    ],
    [
      "CloudNativePG, and not Cluster API's Cluster",
      [
        object('postgresql.cnpg.io/v1', 'Cluster', 'db', {
          instances: 3,
          affinity: { tolerations, nodeSelector },
        }),
        object('postgresql.cnpg.io/v1', 'Pooler', 'rw', { template: barred }),
        object('cluster.x-k8s.io/v1beta1', 'Cluster', 'other', {}),
      ],
      { 'Cluster db': ['data'], 'Pooler rw': [] },
    ],
    [
      'Kafka with ZooKeeper',
      [
        strimzi('Kafka', 'bus', {
          kafka: { replicas: 3, ...tolerant },
          zookeeper: { replicas: 3 },
          entityOperator: {},
        }),
      ],
      {
        'Kafka bus:kafka': ['data', 'plain'],
        'Kafka bus:zookeeper': ['plain'],
        'Kafka bus:entity-operator': ['plain'],
      },
    ],
    [
      "Kafka's node pools, which inherit its pod template unless they have one",
      [
        strimzi('KafkaNodePool', 'heir', { replicas: 3 }, ofKafka),
        strimzi('KafkaNodePool', 'own', { replicas: 3, template: { pod: {} } }, ofKafka),
        strimzi('Kafka', 'bus', { kafka: tolerant }),
        strimzi('KafkaConnect', 'cdc', tolerant),
      ],
      {
        'KafkaNodePool heir': ['data', 'plain'],
        'KafkaNodePool own': ['plain'],
        'KafkaConnect cdc': ['data', 'plain'],
      },
    ],
  ])('%s', async (_, objects, expected) => {
    const { runsOn, notes } = await judged(...objects);
    expect({ runsOn, notes }).toEqual({ runsOn: expected, notes: [] });
  });
});

it('finds a template that can run nowhere, and offers no edit of it', async () => {
  const { state } = await judged(object('ray.io/v1', 'RayCluster', 'x', rayCluster));
  expect(findingsOf(state, { now: new Date() })).toMatchObject([
    { rule: 'unschedulable', subject: { kind: 'RayCluster', name: 'x:bad' }, fix: null },
  ]);
});

it("gives Spark's pods the requests that Spark would", async () => {
  const executor = { cores: 4, memory: '8g', gpu: { name: 'nvidia.com/gpu', quantity: 1 } };
  const { each } = await judged(
    object('sparkoperator.k8s.io/v1beta2', 'SparkApplication', 'x', {
      type: 'Python',
      driver: { cores: 2, coreRequest: '500m', memory: '512m' },
      executor,
    }),
  );
  expect(each(({ spec }) => spec.requests)).toEqual({
    'SparkApplication x:driver': { cpu: 500, memory: (512 + 384) * 2 ** 20 },
    'SparkApplication x:executor': { cpu: 4000, memory: 11_468 * 2 ** 20, 'nvidia.com/gpu': 1 },
  });
});

it("keeps CloudNativePG's instances apart only where that is required", async () => {
  const cluster = (name, affinity) => object('postgresql.cnpg.io/v1', 'Cluster', name, { affinity });
  const { each } = await judged(cluster('soft', {}), cluster('hard', { podAntiAffinityType: 'required' }));
  expect(
    each(({ spec }) => spec.constraints?.podAntiAffinity?.map(({ topologyKey }) => topologyKey)),
  ).toEqual({
    'Cluster soft': undefined,
    'Cluster hard': ['kubernetes.io/hostname'],
  });
});

describe('a dump that also holds what the resource made', () => {
  it("has one row for a Rollout, with the Rollout's own template", async () => {
    const { runsOn, pods } = await judged(
      rollout({ template: pinned }, { uid: 'uid-web', creationTimestamp: '2026-01-01T00:00:00Z' }),
      object(
        'apps/v1',
        'ReplicaSet',
        'web-1',
        { template: template() },
        { uid: 'uid-web-1', creationTimestamp: '2026-02-01T00:00:00Z', ...ownedBy('Rollout', 'web') },
      ),
      pod('web-1-a', ownedBy('ReplicaSet', 'web-1')),
    );
    expect({ runsOn, pods }).toEqual({
      runsOn: { 'Rollout web': ['data'] },
      pods: { 'Rollout web': ['web-1-a'] },
    });
  });

  it("puts the pods of a RayJob's cluster under its groups", async () => {
    const rayPod = (name, type, group) =>
      pod(name, ownedBy('RayCluster', 'x-abc'), {
        'ray.io/cluster': 'x-abc',
        'ray.io/node-type': type,
        'ray.io/group': group,
      });
    const { pods } = await judged(
      object('ray.io/v1', 'RayJob', 'x', { rayClusterSpec: rayCluster }, {}, { rayClusterName: 'x-abc' }),
      object('ray.io/v1', 'RayCluster', 'x-abc', rayCluster, ownedBy('RayJob', 'x')),
      rayPod('h', 'head', 'headgroup'),
      rayPod('w', 'worker', 'good'),
    );
    expect(pods).toEqual({ 'RayJob x:head': ['h'], 'RayJob x:good': ['w'], 'RayJob x:bad': [] });
  });

  it("tells Spark's executors from the driver that owns them", async () => {
    const labels = (role) => ({ 'sparkoperator.k8s.io/app-name': 'x', 'spark-role': role });
    const { pods } = await judged(
      object('sparkoperator.k8s.io/v1beta2', 'SparkApplication', 'x', spark),
      pod('d', ownedBy('SparkApplication', 'x'), labels('driver')),
      pod('e', ownedBy('Pod', 'd'), labels('executor')),
    );
    expect(pods).toEqual({ 'SparkApplication x:driver': ['d'], 'SparkApplication x:executor': ['e'] });
  });

  it('still ties a replacement to the volume of the pod that it replaces', async () => {
    const volumes = [{ name: 'pgdata', persistentVolumeClaim: { claimName: 'db-1' } }];
    const instance = pod('db-1', ownedBy('Cluster', 'db'), {
      'cnpg.io/cluster': 'db',
      'cnpg.io/podRole': 'instance',
    });
    const onPlain = {
      nodeSelectorTerms: [{ matchExpressions: [{ key: 'pool', operator: 'DoesNotExist' }] }],
    };
    const { state } = await judged(
      object(
        'postgresql.cnpg.io/v1',
        'Cluster',
        'db',
        { instances: 1, affinity: { tolerations } },
        { uid: 'uid-db' },
      ),
      { ...instance, spec: { ...instance.spec, tolerations, volumes } },
      object(
        'v1',
        'PersistentVolumeClaim',
        'db-1',
        { volumeName: 'disk' },
        { annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } },
      ),
      object('v1', 'PersistentVolume', 'disk', { nodeAffinity: { required: onPlain } }),
    );
    expect(assessImpact(state, { nodes: [], workloads: [], without: ['plain'] }).evictions).toMatchObject([
      { pod: 'db-1', workload: { kind: 'Cluster', name: 'db' }, fate: 'no-node' },
    ]);
  });

  it("judges Strimzi's own Deployment in place of its template", async () => {
    const labels = { ...ofKafka.labels, 'strimzi.io/name': 'bus-kafka', 'strimzi.io/pool-name': 'main' };
    const { pods } = await judged(
      strimzi('Kafka', 'bus', { kafka: {}, entityOperator: {} }),
      strimzi('KafkaNodePool', 'main', { replicas: 1 }, ofKafka),
      object('apps/v1', 'Deployment', 'bus-entity-operator', { template: template() }),
      pod('bus-main-0', ownedBy('StrimziPodSet', 'bus-main'), labels),
    );
    expect(pods).toEqual({ 'KafkaNodePool main': ['bus-main-0'], 'Deployment bus-entity-operator': [] });
  });
});

describe('an OpenShift Template', () => {
  const templateOf = (parameters, metadata) => ({
    ...object('template.openshift.io/v1', 'Template', 't', undefined, metadata),
    parameters,
    objects: [
      object('apps.openshift.io/v1', 'DeploymentConfig', '${NAME}-web', {
        replicas: '${{COUNT}}',
        template: template({ tolerations, nodeSelector: { pool: '${POOL}' } }),
      }),
    ],
  });
  const given = [
    { name: 'NAME', value: 'shop' },
    { name: 'COUNT', value: '3' },
  ];

  it('is read with the defaults of its parameters', async () => {
    const { runsOn, state } = await judged(templateOf([...given, { name: 'POOL', value: 'data' }]));
    expect(runsOn).toEqual({ 'DeploymentConfig shop-web': ['data'] });
    expect(state.workloads[0].controller.replicas).toBe(3);
  });

  it('has an object passed over whose placement needs a parameter that has none', async () => {
    const { runsOn, notes } = await judged(templateOf([...given, { name: 'POOL', required: true }]));
    expect(runsOn).toEqual({});
    expect(notes).toMatchObject([
      { code: 'manifest_parameter_unset', params: { name: 'shop-web', text: '${POOL}', line: 3 } },
    ]);
  });

  it("runs nothing while it lies in a cluster's catalogue", async () => {
    const { runsOn, notes } = await judged(templateOf(given, { uid: 'u' }));
    expect([runsOn, notes.map(({ code }) => code)]).toEqual([{}, ['manifest_kind_not_judged']]);
  });

  it('cannot grow without bound', async () => {
    const bomb = {
      ...templateOf([{ name: 'A', value: 'a'.repeat(1000) }]),
      objects: ['${A}'.repeat(10_000)],
    };
    expect(await refusal(text([bomb]))).toMatchObject({ code: 'manifest_object_too_large' });
  });
});

describe('what is passed over', () => {
  it.each([
    [
      'tolerations',
      object('monitoring.coreos.com/v1', 'Prometheus', 'main', { tolerations }),
      'manifest_kind_not_judged',
    ],
    [
      'a pod template',
      object('kubeflow.org/v1', 'PyTorchJob', 'main', { replicaSpecs: { Worker: { template: template() } } }),
      'manifest_kind_not_judged',
    ],
    [
      'a missing workloadRef',
      object('argoproj.io/v1alpha1', 'Rollout', 'main', {
        workloadRef: { kind: 'Deployment', name: 'gone' },
      }),
      'manifest_reference_missing',
    ],
    [
      'a pool without its Kafka',
      strimzi('KafkaNodePool', 'main', { replicas: 1 }, ofKafka),
      'manifest_reference_missing',
    ],
  ])('is named for %s', async (_, resource, code) => {
    expect((await judged(resource)).notes).toMatchObject([
      { code, params: { kind: resource.kind, name: 'main', line: 3 } },
    ]);
  });
});

it('refuses tolerations at the wrong level of a manifest, and accepts whatever was stored', async () => {
  const cluster = (metadata) => object('postgresql.cnpg.io/v1', 'Cluster', 'db', { tolerations }, metadata);
  expect(await refusal(text([cluster()]))).toMatchObject({
    code: 'manifest_misplaced_in_resource',
    field: 'spec.tolerations',
    under: 'spec.affinity',
  });
  expect((await judged(cluster({ uid: 'u' }))).runsOn).toEqual({ 'Cluster db': ['plain'] });
});
