import { explain, explainPod, parseTaintSpecs, stateOf } from './index';

export const taint = (spec) => parseTaintSpecs([spec]).add[0];

export const exists = (key, effect, tolerationSeconds) => ({
  ...(key && { key }),
  operator: 'Exists',
  ...(effect && { effect }),
  ...(tolerationSeconds !== undefined && { tolerationSeconds }),
});

export const spec = (fields = {}) => ({
  tolerations: [],
  nodeSelector: {},
  requiredAffinity: null,
  nodeName: null,
  hostNetwork: false,
  runtimeClassName: null,
  requests: {},
  unmodelled: [],
  ...fields,
});

const identity = (kind, name) => ({
  kind,
  name,
  uid: `${kind}-${name}`,
  resourceVersion: '1',
  createdAt: null,
});

export const ownedBy = (kind, name, uid = `${kind}-${name}`) => ({ owner: { kind, name, uid } });

export const node = (name, taints = [], fields = {}) => ({
  ...identity('Node', name),
  labels: {},
  taints: taints.map((each) => (typeof each === 'string' ? taint(each) : each)),
  unschedulable: false,
  allocatable: { cpu: 4000, pods: 110 },
  ready: true,
  markers: {},
  fieldManager: null,
  cordonManager: null,
  ...fields,
});

export const statefulSet = (fields = {}) => ({
  ordered: false,
  firstOrdinal: 0,
  revision: null,
  claimTemplates: [],
  ...fields,
});

export const controller = (kind, name, template = {}, fields = {}) => ({
  ...identity(kind, name),
  namespace: 'default',
  owner: null,
  template: spec(template),
  templateLabels: {},
  replicas: kind === 'DaemonSet' || kind === 'CronJob' ? null : 1,
  paused: false,
  updateStrategy: null,
  partition: 0,
  job: null,
  ...(kind === 'StatefulSet' && { statefulSet: statefulSet() }),
  markers: {},
  fieldManager: null,
  ...fields,
});

export const pod = (name, podSpec = {}, fields = {}) => ({
  ...identity('Pod', name),
  namespace: 'default',
  generateName: null,
  owner: null,
  labels: {},
  spec: spec(podSpec),
  admitted: true,
  nodeName: null,
  phase: 'Running',
  ready: true,
  mirror: false,
  terminating: false,
  scheduledAt: null,
  disruptionReason: null,
  ...fields,
});

export const runtimeClass = (name, fields = {}) => ({
  ...identity('RuntimeClass', name),
  tolerations: [],
  nodeSelector: {},
  overhead: {},
  ...fields,
});

export const pool = (name, taints = [], fields = {}) => ({
  ...identity('NodePool', name),
  requirements: [],
  taints: taints.map(taint),
  allocatable: {},
  canGrow: true,
  replicas: null,
  ...fields,
  labels: { 'karpenter.sh/nodepool': name, ...fields.labels },
});

/** A record of a supporting kind. */
export const record = (kind, name, fields = {}) => ({ ...identity(kind, name), ...fields });

/** The verdict for a template of this kind on this node. */
export function verdictFor(kind, template, onNode, ...others) {
  const state = stateOf([controller(kind, 'app', template), onNode, ...others]);
  return explain(state, state.workloads[0], onNode);
}

export function verdictForPod(stored, onNode, ...others) {
  return explainPod(stateOf([stored, onNode, ...others]), stored, onNode);
}

/** The code of the InvalidInput that the action throws. */
export function refusal(action) {
  try {
    action();
  } catch (error) {
    if (error.name === 'InvalidInput') return error.reason.code;
    throw error;
  }
  return undefined;
}

export const codes = (reasons) => reasons.map(({ code }) => code);
