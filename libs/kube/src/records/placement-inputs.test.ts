import { Interner, slim } from './index';

const read = (kind, object) => slim(kind, object, new Interner());
const constraintsOf = (spec) => read('Deployment', { spec: { template: { spec } } }).template.constraints;
const annotated = (annotations, rest = {}) => ({ metadata: { name: 'x', annotations }, ...rest });

describe('the constraints of a pod', () => {
  it('are absent where the API server only filled in defaults', () => {
    const spec = {
      schedulerName: 'default-scheduler',
      priority: 0,
      preemptionPolicy: 'PreemptLowerPriority',
      volumes: [{ name: 'token', projected: {} }],
    };
    const pod = read('Pod', { metadata: { generation: 1 }, spec });
    expect(['constraints' in pod.spec, 'details' in pod]).toEqual([false, false]);
  });

  it('are present, though empty, beside a feature that format 1 left unknown', () => {
    expect(constraintsOf({ volumes: [{ name: 'v', csi: {} }] })).toEqual({});
    expect(constraintsOf({ initContainers: [{ ports: [{ hostPort: 1 }] }] })).toEqual({});
    expect(constraintsOf({ resourceClaims: [{}] })).toBeUndefined();
  });

  it("hold a host-network template's container ports, and a sidecar's", () => {
    const initContainers = [
      { ports: [{ containerPort: 1 }] },
      { restartPolicy: 'Always', ports: [{ containerPort: 2, protocol: 'UDP' }] },
    ];
    expect(
      constraintsOf({ hostNetwork: true, initContainers, containers: [{ ports: [{ containerPort: 3 }] }] })
        .hostPorts,
    ).toEqual([
      { port: 2, protocol: 'UDP', ip: '0.0.0.0' },
      { port: 3, protocol: 'TCP', ip: '0.0.0.0' },
    ]);
  });

  it('tell an absent selector from an empty one', () => {
    const terms = [{ topologyKey: 'a' }, { topologyKey: 'a', labelSelector: {}, namespaceSelector: {} }];
    const podAffinity = { requiredDuringSchedulingIgnoredDuringExecution: terms };
    expect(constraintsOf({ affinity: { podAffinity } }).podAffinity).toEqual([
      { topologyKey: 'a', selector: null },
      { topologyKey: 'a', selector: {}, namespaceSelector: {} },
    ]);
  });

  it('let two readers share any inline disk but an EBS volume', () => {
    const volumes = ['awsElasticBlockStore', 'gcePersistentDisk'].map((source) => ({
      [source]: { readOnly: true },
    }));
    expect(constraintsOf({ volumes }).volumes.map(({ shareable }) => shareable)).toEqual([false, true]);
  });
});

describe('a controller', () => {
  const disrupted = (action) => ({ action, onPodConditions: [{ type: 'DisruptionTarget' }] });
  const exiting = (action, operator, ...values) => ({ action, onExitCodes: { operator, values } });

  it.each([
    [[disrupted('FailJob')], 'FailJob', false],
    [[exiting('FailJob', 'In', 42), disrupted('Ignore')], undefined, true],
    [[exiting('FailIndex', 'In', 143), disrupted('Ignore')], 'FailIndex', false],
    [[exiting('FailJob', 'NotIn', 137)], 'FailJob', false],
    [[exiting('FailJob', 'NotIn', 137, 143)], undefined, false],
    [[disrupted('Count'), disrupted('FailJob')], undefined, false],
  ])('with the failure rules %j meets an eviction with %s', (rules, action, ignored) => {
    const { job } = read('Job', { spec: { podFailurePolicy: { rules } } });
    expect([job.onDisruption, job.ignoresDisruption]).toEqual([action, ignored]);
  });

  it('with a limit for each index has no limit for the whole Job', () => {
    const { job } = read('Job', { spec: { backoffLimitPerIndex: 0 } });
    expect(job).toMatchObject({ retriesPerIndex: 0, retriesLeft: 2 ** 31 - 1 });
  });

  it.each([
    ['registry.k8s.io/descheduler/descheduler:v0.33.0', 'descheduler'],
    ['mirror.example:5000/autoscaling/cluster-autoscaler@sha256:ab', 'cluster-autoscaler'],
    ['public.ecr.aws/karpenter/controller:1.5.0@sha256:ab', 'karpenter'],
    ['registry.k8s.io/cpa/cluster-proportional-autoscaler:v1', undefined],
    ['example.com/descheduler/docs', undefined],
  ])('that runs %s is %s', (image, component) => {
    expect(read('Deployment', { spec: { template: { spec: { containers: [{ image }] } } } }).component).toBe(
      component,
    );
  });
});

describe('storage', () => {
  it("takes a claim's class from the annotation first, and keeps an empty one apart from none", () => {
    const classOf = (annotations, storageClassName) =>
      read('PersistentVolumeClaim', annotated(annotations, { spec: { storageClassName } })).spec.storageClass;
    const beta = { 'volume.beta.kubernetes.io/storage-class': 'old' };
    expect([classOf(beta, 'new'), classOf({}, ''), classOf({})]).toEqual(['old', '', null]);
  });

  it('puts an in-tree disk under its CSI driver, reachable by either zone label', () => {
    const inZone = (key) => ({ matchExpressions: [{ key, operator: 'In', values: ['a'] }] });
    const written = inZone('failure-domain.beta.kubernetes.io/zone');
    const spec = {
      awsElasticBlockStore: { volumeID: 'aws://a/vol-1' },
      nodeAffinity: { required: { nodeSelectorTerms: [written] } },
    };
    expect(read('PersistentVolume', { spec })).toMatchObject({
      csi: { driver: 'ebs.csi.aws.com', handle: 'vol-1' },
      nodeAffinity: [written, inZone('topology.ebs.csi.aws.com/zone')],
    });
    expect(read('StorageClass', { provisioner: 'kubernetes.io/aws-ebs' }).provisioner).toBe(
      'ebs.csi.aws.com',
    );
  });
});

it('keeps an empty annotation of a namespace, and drops one that is no JSON', () => {
  const prefix = 'scheduler.alpha.kubernetes.io';
  const namespace = read(
    'Namespace',
    annotated({
      [`${prefix}/node-selector`]: '',
      'openshift.io/node-selector': 'b=2, a=',
      [`${prefix}/defaultTolerations`]: '[{"key":"a"}]',
      [`${prefix}/tolerationsWhitelist`]: '[{',
    }),
  );
  const { nodeSelector, projectSelector, defaultTolerations, allowedTolerations } = namespace;
  expect([nodeSelector, projectSelector, defaultTolerations, allowedTolerations]).toEqual([
    {},
    { a: '', b: '2' },
    [{ key: 'a' }],
    undefined,
  ]);
});

describe('a pool', () => {
  it.each([
    [{}, {}, true],
    [{ limits: { cpu: '8' } }, { resources: { cpu: '7900m' } }, true],
    [{ limits: { cpu: '8' } }, { resources: { cpu: '8' } }, false],
    [{ limits: { cpu: 0 } }, {}, false],
    [{ limits: { 'nvidia.com/gpu': 0 } }, {}, true],
    [{ replicas: 3 }, {}, false],
    [{}, { conditions: [{ type: 'Ready', status: 'False' }] }, false],
  ])('of Karpenter with %j and the status %j can grow: %s', (spec, status, canGrow) => {
    expect(read('NodePool', { spec, status }).canGrow).toBe(canGrow);
  });

  it('of Karpenter has only strict bounds', () => {
    const requirements = ['Gte', 'Lte'].map((operator) => ({ key: 'cpus', operator, values: ['4'] }));
    expect(read('NodePool', { spec: { template: { spec: { requirements } } } }).requirements).toEqual([
      { key: 'cpus', operator: 'Gt', values: ['3'] },
      { key: 'cpus', operator: 'Lt', values: ['5'] },
    ]);
  });

  const capacity = (entries) =>
    Object.fromEntries(
      Object.entries(entries).map(([name, value]) => [
        `capacity.cluster-autoscaler.kubernetes.io/${name}`,
        value,
      ]),
    );

  it('of Cluster API is what its annotations say, over its template', () => {
    const annotations = {
      'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size': '0',
      'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size': '2',
      ...capacity({
        cpu: '4',
        memory: '1Ki',
        'gpu-count': '1',
        labels: 'pool=gpu',
        taints: 'a=new:NoSchedule,malformed,b:Never',
      }),
    };
    const taints = ['a', 'c'].map((key) => ({ key, effect: 'NoSchedule', propagation: 'Always' }));
    const template = {
      metadata: { labels: { 'node-role.kubernetes.io/gpu': '', private: 'x' } },
      spec: { taints },
    };
    const pool = read('MachineDeployment', annotated(annotations, { spec: { replicas: 0, template } }));
    expect(pool).toMatchObject({
      canGrow: true,
      allocatable: { cpu: 4000, memory: 1024, pods: 110, 'nvidia.com/gpu': 1 },
    });
    expect(pool.labels).toEqual({ 'node-role.kubernetes.io/gpu': '', pool: 'gpu' });
    expect(pool.taints).toEqual([
      { key: 'c', effect: 'NoSchedule' },
      { key: 'a', value: 'new', effect: 'NoSchedule' },
    ]);
    expect(read('MachineDeployment', annotated(annotations, { spec: { replicas: 2 } })).canGrow).toBe(false);
  });

  it('has no size when an annotation is mistyped', () => {
    expect(read('MachineDeployment', annotated(capacity({ cpu: '4', memory: '16 GB' }))).allocatable).toEqual(
      {},
    );
  });

  it('of OpenShift reads the older size, and grows only when autoscaled', () => {
    const pool = read(
      'MachineSet',
      annotated({ 'machine.openshift.io/vCPU': '2', 'machine.openshift.io/memoryMb': '1' }),
    );
    expect(pool).toMatchObject({ canGrow: false, allocatable: { cpu: 2000, memory: 2 ** 20 } });
  });
});
