import { boolean, integer, mapOf, message, present, quantity, string, time } from './decoders';

// The fields of a Pod that `slim` reads, by their numbers in k8s.io/api/core/v1. Kubernetes never reuses a number.

const required = 'requiredDuringSchedulingIgnoredDuringExecution';

const metadata = message({
  name: [1, string],
  generateName: [2, string],
  namespace: [3, string],
  uid: [5, string],
  resourceVersion: [6, string],
  creationTimestamp: [8, time],
  deletionTimestamp: [9, time],
  labels: mapOf(11, string),
  annotations: mapOf(12, present),
  ownerReferences: [
    13,
    message({ kind: [1, string], name: [3, string], uid: [4, string], controller: [6, boolean] }),
    'list',
  ],
});

const resources = message({ limits: mapOf(1, quantity), requests: mapOf(2, quantity) });

const container = message({
  name: [1, string],
  ports: [6, message({ hostPort: [2, integer] }), 'list'],
  resources: [8, resources],
  restartPolicy: [24, string],
});

/** JSON has a volume's source inline, which is all that is kept of it here. */
const volumeSource = message(
  {
    hostPath: [1, present],
    emptyDir: [2, present],
    secret: [6, present],
    nfs: [7, present],
    downwardAPI: [16, present],
    configMap: [19, present],
    projected: [26, present],
    image: [30, present],
  },
  (source) => (source.other = {}),
);
const volume = message({ source: [2, volumeSource] });

const requirement = message({ key: [1, string], operator: [2, string], values: [3, string, 'list'] });
const term = message({ matchExpressions: [1, requirement, 'list'], matchFields: [2, requirement, 'list'] });
const podRule = message({ [required]: [1, present, 'list'] });
const affinity = message({
  nodeAffinity: [1, message({ [required]: [1, message({ nodeSelectorTerms: [1, term, 'list'] })] })],
  podAffinity: [2, podRule],
  podAntiAffinity: [3, podRule],
});

const toleration = message(
  {
    key: [1, string],
    operator: [2, string],
    value: [3, string],
    effect: [4, string],
    tolerationSeconds: [5, integer],
  },
  (_toleration, number) => {
    throw new Error(`A toleration is kept whole, and only JSON has the name of its field ${number}.`);
  },
);

const spec = message({
  volumes: [1, (reader) => volume(reader).source, 'list'],
  containers: [2, container, 'list'],
  nodeSelector: mapOf(7, string),
  nodeName: [10, string],
  hostNetwork: [11, boolean],
  affinity: [18, affinity],
  initContainers: [20, container, 'list'],
  tolerations: [22, toleration, 'list'],
  runtimeClassName: [29, string],
  overhead: mapOf(32, quantity),
  topologySpreadConstraints: [33, message({ whenUnsatisfiable: [3, string] }), 'list'],
  resourceClaims: [39, present, 'list'],
  resources: [40, resources],
});

const containerStatus = message({
  name: [1, string],
  allocatedResources: mapOf(10, quantity),
  resources: [11, resources],
});

const status = message({
  phase: [1, string],
  conditions: [
    2,
    message({ type: [1, string], status: [2, string], lastTransitionTime: [4, time], reason: [5, string] }),
    'list',
  ],
  containerStatuses: [8, containerStatus, 'list'],
  initContainerStatuses: [10, containerStatus, 'list'],
});

export const podMessage = message({ metadata: [1, metadata], spec: [2, spec], status: [3, status] });
