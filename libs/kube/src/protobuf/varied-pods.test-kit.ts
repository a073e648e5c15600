import * as lab from '@taintdeck/lab';

const required = 'requiredDuringSchedulingIgnoredDuringExecution';
const image = 'example.invalid/pause:1';
const sized = (cpu) => ({ requests: { cpu }, limits: { cpu: '4', memory: '1536Mi' } });
const selector = {
  matchLabels: { app: 'a', empty: '' },
  matchExpressions: [{ key: 'tier', operator: 'In', values: ['x'] }],
};
const podTerms = [
  { topologyKey: 'zone' },
  { topologyKey: 'zone', labelSelector: {}, namespaceSelector: {} },
  {
    topologyKey: 'rack',
    labelSelector: selector,
    namespaces: ['a'],
    namespaceSelector: selector,
    matchLabelKeys: ['hash'],
    mismatchLabelKeys: ['tenant'],
  },
];
const tunedSpread = {
  maxSkew: 2,
  topologyKey: 'rack',
  whenUnsatisfiable: 'DoNotSchedule',
  labelSelector: selector,
  minDomains: 3,
  nodeAffinityPolicy: 'Ignore',
  nodeTaintsPolicy: 'Honor',
  matchLabelKeys: ['hash'],
};
const claimSpec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '2Gi' } } };
const ephemeral = (name, spec, metadata) => ({
  name,
  ephemeral: { volumeClaimTemplate: { metadata, spec: { ...claimSpec, ...spec } } },
});
const spread = (whenUnsatisfiable) => [{ maxSkew: 1, topologyKey: 'zone', whenUnsatisfiable }];
const withPort = (port) => [{ name: 'main', image, ports: [{ containerPort: 80, ...port }] }];

const sources = {
  hostPath: { path: '/tmp' },
  emptyDir: {},
  secret: { secretName: 'a' },
  nfs: { server: 'files.invalid', path: '/' },
  downwardAPI: {},
  configMap: { name: 'a' },
  projected: { sources: [] },
  persistentVolumeClaim: { claimName: 'a' },
  awsElasticBlockStore: { volumeID: 'vol-1', readOnly: true },
  gcePersistentDisk: { pdName: 'disk', readOnly: true },
  iscsi: { targetPortal: 'disks.invalid', iqn: 'iqn.2001-04.com.example:a', lun: 0, readOnly: true },
  rbd: { monitors: ['disks.invalid'], pool: 'fast', image: 'a', readOnly: true },
  csi: { driver: 'disk.example.com' },
};

const specs = {
  plain: {},
  sized: { containers: [{ name: 'main', image, resources: sized('100m') }] },
  tolerating: {
    tolerations: [
      { operator: 'Exists' },
      { key: 'team', operator: 'Equal', value: 'ml', effect: 'NoSchedule' },
      ...[0, -5, 2 ** 40].map((seconds) => ({ key: 'a', effect: 'NoExecute', tolerationSeconds: seconds })),
    ],
  },
  selecting: {
    nodeSelector: { pool: 'gpu', empty: '' },
    affinity: {
      nodeAffinity: {
        [required]: {
          nodeSelectorTerms: [
            {
              matchExpressions: [
                { key: 'zone', operator: 'In', values: ['a', ''] },
                { key: 'gpu', operator: 'Exists' },
              ],
            },
            { matchFields: [{ key: 'metadata.name', operator: 'In', values: ['host'] }] },
            {},
          ],
        },
      },
    },
  },
  near: { affinity: { podAffinity: { [required]: podTerms } } },
  apart: { affinity: { podAntiAffinity: { [required]: podTerms } } },
  spread: { topologySpreadConstraints: [...spread('DoNotSchedule'), tunedSpread] },
  'spread-softly': { topologySpreadConstraints: spread('ScheduleAnyway') },
  'host-network': { hostNetwork: true, containers: withPort({}) },
  'host-port': { containers: withPort({ hostPort: 8080, protocol: 'UDP', hostIP: '127.0.0.1' }) },
  urgent: { priorityClassName: 'patient', schedulerName: 'batch' },
  gated: { nodeName: undefined, schedulingGates: [{ name: 'example.com/quota' }] },
  waiting: { nodeName: undefined, schedulerName: 'absent' },
  scratch: {
    volumes: [
      ephemeral('default', {}),
      ephemeral('classless', { storageClassName: '' }),
      ephemeral('annotated', {}, { annotations: { 'volume.beta.kubernetes.io/storage-class': 'old' } }),
      ephemeral('tuned', {
        storageClassName: 'fast',
        volumeMode: 'Block',
        selector,
        volumeAttributesClassName: 'gold',
      }),
    ],
  },
  'own-port': { containers: withPort({}) },
  claiming: { resourceClaims: [{ name: 'gpu', resourceClaimName: 'gpu' }] },
  sandboxed: { runtimeClassName: 'sandbox' },
  'pod-level': { resources: sized('1500m') },
  'with-sidecar': {
    containers: [{ name: 'main', image, resources: sized('100m') }],
    initContainers: [
      {
        name: 'proxy',
        image,
        restartPolicy: 'Always',
        resources: sized('250m'),
        ports: [{ containerPort: 82, hostPort: 8082, hostIP: '::1' }],
      },
      { name: 'setup', image, resources: sized('2'), ports: [{ containerPort: 81, hostPort: 8081 }] },
    ],
  },
  ...Object.fromEntries(
    Object.entries(sources).map(([kind, source]) => [
      `volume-${kind.toLowerCase()}`,
      { volumes: [{ name: 'data', [kind]: source }] },
    ]),
  ),
};

const resized = (name) => ({
  name,
  image,
  imageID: '',
  ready: true,
  restartCount: 0,
  resources: { requests: { cpu: '3' } },
  allocatedResources: { memory: '2Gi' },
});

/** Between them, these pods have every field that bears on a pod's record. */
export async function createVariedPods(plane, nodeName) {
  const make = (name, podSpec, metadata) => {
    const made = lab.pod(name, { namespace: 'varied', nodeName, podSpec });
    return plane.create({ ...made, metadata: { ...made.metadata, ...metadata } });
  };
  const owner = await plane.create(lab.runtimeClass('sandbox', { overhead: { cpu: '50m' } }));
  await plane.create({
    apiVersion: 'scheduling.k8s.io/v1',
    kind: 'PriorityClass',
    metadata: { name: 'patient' },
    value: -7,
    preemptionPolicy: 'Never',
  });
  for (const [name, spec] of Object.entries(specs)) await make(name, spec);

  const reference = { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', name: 'sandbox' };
  const ownerReferences = [{ ...reference, uid: owner.metadata.uid, controller: true }];
  await make(undefined, {}, { generateName: 'owned-', labels: { app: 'a', empty: '' }, ownerReferences });
  await make('static', {}, { annotations: { 'kubernetes.io/config.mirror': '', note: '污点' } });
  await make('pinned', {}, { annotations: { 'karpenter.sh/do-not-disrupt': 'true' } });
  await make('held', { restartPolicy: 'Never' }, { annotations: { 'karpenter.sh/do-not-evict': 'true' } });
  await make('loose', {}, { annotations: { 'cluster-autoscaler.kubernetes.io/safe-to-evict': 'true' } });
  await make('retried', {}, { annotations: { 'batch.kubernetes.io/job-index-failure-count': '2' } });
  await plane.remove(lab.pathOf(await make('leaving', {}, { finalizers: ['example.com/held'] })));

  const condition = (type, reason) => ({
    type,
    reason,
    status: 'True',
    lastTransitionTime: '2031-02-03T04:05:06Z',
  });
  const unscheduled = {
    ...condition('PodScheduled', 'Unschedulable'),
    status: 'False',
    message: '0/3 nodes',
  };
  await plane.patch('/api/v1/namespaces/varied/pods/waiting/status', {
    status: { nominatedNodeName: nodeName, conditions: [unscheduled] },
  });
  await plane.patch('/api/v1/namespaces/varied/pods/with-sidecar/status', {
    status: {
      phase: 'Running',
      conditions: [
        condition('Ready'),
        condition('PodScheduled'),
        condition('DisruptionTarget', 'DeletionByTaintManager'),
        condition('PodResizePending', 'Infeasible'),
      ],
      containerStatuses: [resized('main')],
      initContainerStatuses: [resized('proxy')],
    },
  });
}

/** Gives the object with every read noted: by its path, whether a value was ever found there. */
export function watchingReads(value, found, path = '') {
  if (typeof value !== 'object' || value === null) return value;
  return new Proxy(value, {
    get(target, key) {
      if (typeof key === 'symbol' || (key in target && !Object.hasOwn(target, key))) return target[key];
      const to = Array.isArray(target) ? path : `${path}.${key}`;
      found.set(to, found.get(to) || target[key] !== undefined);
      return watchingReads(target[key], found, to);
    },
  });
}
