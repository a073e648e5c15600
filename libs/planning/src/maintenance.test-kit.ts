import { controller, node, ownedBy, pod } from '@taintdeck/kube/records.test-kit';
import { planned, tainting } from './drafts.test-kit';

export const rolling = { batch: 3, holdSeconds: 60, recoveryTimeoutSeconds: 600, allowNodesDown: false };

/** `a1 a2 b1` are nodes in the zones a and b, with room for this many pods. */
export const nodesIn = (names, pods = 110) =>
  names.split(' ').map((name) =>
    node(name, [], {
      labels: { 'topology.kubernetes.io/zone': name[0], 'kubernetes.io/hostname': name },
      allocatable: { pods },
      ready: true,
    }),
  );

/** A workload with a ready pod on each of these nodes. */
export function app(name, homes, { kind = 'ReplicaSet', spec = {}, ...fields } = {}) {
  const nodes = homes.split(' ');
  const labels = { app: name };
  return [
    controller(kind, name, spec, { replicas: nodes.length, templateLabels: labels }),
    ...nodes.map((nodeName, index) =>
      pod(`${name}-${index}`, spec, {
        ...ownedBy(kind, name),
        labels,
        nodeName,
        phase: 'Running',
        ready: true,
        ...fields,
      }),
    ),
  ];
}

export const budget = (name, maxUnavailable) => ({
  ...{ kind: 'PodDisruptionBudget', namespace: 'shop', name, uid: `budget-${name}`, resourceVersion: '1' },
  ...{
    selector: { matchLabels: { app: name }, matchExpressions: [] },
    minAvailable: null,
    maxUnavailable,
    status: null,
  },
});

export const cordoning = (records, names, how = {}) =>
  planned(records.flat(), tainting(names.split(' '), [], { cordon: true }), {
    strategy: 'evacuate',
    rolling,
    ...how,
  });
