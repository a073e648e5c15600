import { podAnnotations } from '../records/pod-annotations';
import { boolean, integer, mapOf, message, present, quantity, someOf, string, time } from './decoders';
import { labelSelector, requirement, resources, volume } from './volume-message';

// The fields of a Pod that `slim` reads, by their numbers in k8s.io/api/core/v1. Kubernetes never reuses a number.

const required = 'requiredDuringSchedulingIgnoredDuringExecution';

const metadata = message({
  name: [1, string],
  generateName: [2, string],
  namespace: [3, string],
  uid: [5, string],
  resourceVersion: [6, string],
  generation: [7, integer],
  creationTimestamp: [8, time],
  deletionTimestamp: [9, time],
  labels: mapOf(11, string),
  annotations: someOf(12, ...podAnnotations),
  ownerReferences: [
    13,
    message({ kind: [1, string], name: [3, string], uid: [4, string], controller: [6, boolean] }),
    'list',
  ],
});

const container = message({
  name: [1, string],
  ports: [
    6,
    message({
      hostPort: [2, integer],
      containerPort: [3, integer],
      protocol: [4, string],
      hostIP: [5, string],
    }),
    'list',
  ],
  resources: [8, resources],
  restartPolicy: [24, string],
});

const term = message({ matchExpressions: [1, requirement, 'list'], matchFields: [2, requirement, 'list'] });
const podTerm = message({
  labelSelector: [1, labelSelector],
  namespaces: [2, string, 'list'],
  topologyKey: [3, string],
  namespaceSelector: [4, labelSelector],
  matchLabelKeys: [5, string, 'list'],
  mismatchLabelKeys: [6, string, 'list'],
});
const podRule = message({ [required]: [1, podTerm, 'list'] });
const affinity = message({
  nodeAffinity: [1, message({ [required]: [1, message({ nodeSelectorTerms: [1, term, 'list'] })] })],
  podAffinity: [2, podRule],
  podAntiAffinity: [3, podRule],
});

const spread = message({
  maxSkew: [1, integer],
  topologyKey: [2, string],
  whenUnsatisfiable: [3, string],
  labelSelector: [4, labelSelector],
  minDomains: [5, integer],
  nodeAffinityPolicy: [6, string],
  nodeTaintsPolicy: [7, string],
  matchLabelKeys: [8, string, 'list'],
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
  volumes: [1, volume, 'list'],
  containers: [2, container, 'list'],
  restartPolicy: [3, string],
  nodeSelector: mapOf(7, string),
  nodeName: [10, string],
  hostNetwork: [11, boolean],
  affinity: [18, affinity],
  schedulerName: [19, string],
  initContainers: [20, container, 'list'],
  tolerations: [22, toleration, 'list'],
  priorityClassName: [24, string],
  priority: [25, integer],
  runtimeClassName: [29, string],
  preemptionPolicy: [31, string],
  overhead: mapOf(32, quantity),
  topologySpreadConstraints: [33, spread, 'list'],
  schedulingGates: [38, message({ name: [1, string] }), 'list'],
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
    message({
      type: [1, string],
      status: [2, string],
      lastTransitionTime: [4, time],
      reason: [5, string],
      message: [6, string],
    }),
    'list',
  ],
  containerStatuses: [8, containerStatus, 'list'],
  initContainerStatuses: [10, containerStatus, 'list'],
  nominatedNodeName: [11, string],
});

export const podMessage = message({ metadata: [1, metadata], spec: [2, spec], status: [3, status] });
