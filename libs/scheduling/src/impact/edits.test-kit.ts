import { applyTaintEdit, assessImpact, parseTaintSpecs, stateOf } from '../index';
import { controller, ownedBy, pod } from '../records.test-kit';

export const subject = (kind, name) => ({ kind, namespace: 'default', name });

/** A controller with one pod on each of the nodes, named `name-0` and so on. */
export const app = (kind, name, nodes, template = {}, fields = {}) => [
  controller(kind, name, template, {
    ...(kind !== 'DaemonSet' && { replicas: nodes.length }),
    updateStrategy: 'RollingUpdate',
    ...fields,
  }),
  ...nodes.map((nodeName, index) =>
    pod(
      `${name}-${index}`,
      { ...template, nodeName: null },
      { ...ownedBy(kind, name), nodeName, labels: { app: name } },
    ),
  ),
];

export const job = (progress = {}) => ({
  job: { started: true, finished: false, retriesLeft: 6, ignoresDisruption: false, ...progress },
});

export const budget = (name, fields = {}) => ({
  kind: 'PodDisruptionBudget',
  uid: `budget-${name}`,
  namespace: 'default',
  name,
  resourceVersion: '1',
  createdAt: null,
  selector: { matchLabels: { app: name } },
  minAvailable: null,
  maxUnavailable: null,
  status: null,
  ...fields,
});

export const tainting = (state, names, specs, more = {}) => ({
  nodes: names.map((name) => ({
    name,
    taints: applyTaintEdit(state.node(name).taints, parseTaintSpecs(specs), { overwrite: true }),
    unschedulable: state.node(name).unschedulable,
  })),
  workloads: [],
  ...more,
});

export const retolerating = (kind, name, tolerations) => ({
  nodes: [],
  workloads: [{ subject: subject(kind, name), tolerations }],
});

export function impactOfTaint(records, names, specs, more = {}) {
  const state = stateOf(records.flat());
  return assessImpact(state, tainting(state, names, specs, more));
}

/** One field of each eviction, by pod. */
export const byPod = ({ evictions }, field = 'afterSeconds') =>
  Object.fromEntries(evictions.map((eviction) => [eviction.pod, eviction[field]]));

export const names = (items) => items.map((item) => item.pod ?? item.name);
