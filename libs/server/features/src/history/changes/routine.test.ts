import { taint } from '@taintdeck/kube/records.test-kit';
import { routineOf } from './routine';

const notReady = 'node.kubernetes.io/not-ready:NoExecute';
const cilium = 'node.cilium.io/agent-not-ready:NoSchedule';
const toBeDeleted = 'ToBeDeletedByClusterAutoscaler=1700000000:NoSchedule';
const disrupted = 'karpenter.sh/disrupted:NoSchedule';
const candidate = 'DeletionCandidateOfClusterAutoscaler=1700000000:PreferNoSchedule';
const team = 'team=ml:NoSchedule';

const lists = (type, before, after, more = {}) => ({
  type,
  before: before.map(taint),
  after: after.map(taint),
  ...more,
});
const taints = (...sides) => lists('taints', ...sides);
const starting = { starting: true };
const zone = 'topology.kubernetes.io/zone';
const labels = (before, after) => ({
  type: 'labels',
  before: { pool: 'spot', ...before },
  after: { pool: 'spot', ...after },
  ...starting,
});
const routine = (change) =>
  routineOf({ fieldManager: null, users: [], starting: false, harmful: false, ...change });

const autoscaling = [
  ['a node that joins', lists('node-added', [], [team, notReady])],
  [
    'a name that comes back with its lasting taints',
    lists('node-recreated', [team, disrupted], [team, cilium]),
  ],
  ['the start-up taints of a new node', taints([team, notReady, cilium], [team], starting)],
  ["a cloud's labels on a new node", labels({}, { [zone]: 'a' })],
  ['a candidate for scale-down', taints([], [candidate])],
  ['a candidate that is needed again', taints([candidate], [])],
  ["cluster-autoscaler's taint", taints([candidate], [candidate, toBeDeleted])],
  ["Karpenter's taint", taints([team], [team, disrupted])],
  [
    "an autoscaler's cordon",
    { type: 'cordon', before: false, after: true, fieldManager: 'cluster-autoscaler' },
  ],
  ['the last moments of a node that is leaving', taints([disrupted], [disrupted, notReady])],
  ['its departure', lists('node-removed', [team, toBeDeleted], [])],
];

describe.each(autoscaling)('%s', (_, change) => {
  it('is autoscaling, also when an audit event names a controller', () => {
    expect(routine(change)).toBe('autoscaling');
    expect(routine({ ...change, users: ['system:serviceaccount:kube-system:karpenter'] })).toBe(
      'autoscaling',
    );
  });

  it('is not when it did harm', () => {
    expect(routine({ ...change, harmful: true })).not.toBe('autoscaling');
  });

  it('is no routine when a person may have made it', () => {
    for (const sign of [
      { fieldManager: 'kubectl-taint' },
      { fieldManager: 'k9s' },
      { users: ['system:node:a', 'dana'] },
    ])
      expect(routine({ ...change, ...sign })).toBeUndefined();
  });
});

it.each([
  ['a node that is deleted unannounced', lists('node-removed', [team], [])],
  ['a node that died', lists('node-removed', [notReady, candidate], [])],
  ['a node that comes back without its taint', lists('node-recreated', [team, disrupted], [], starting)],
  ['a lasting taint of a new node', taints([team, cilium], [], starting)],
  ['a lasting taint of a node that is leaving', taints([disrupted], [disrupted, team])],
  [
    'out-of-service on a node that is leaving',
    taints([disrupted], [disrupted, 'node.kubernetes.io/out-of-service:NoExecute']),
  ],
  ['the removal of a start-up taint that was stuck', taints([cilium], [])],
  ['the removal of a scale-down taint that was stuck', taints([toBeDeleted], [])],
  ['a cordon by nobody known', { type: 'cordon', before: false, after: true }],
  ["a team's label on a new node", labels({}, { [zone]: 'a', team: 'ml' })],
  ["a cloud's label that is changed", labels({ [zone]: 'a' }, { [zone]: 'b' })],
  ["a cloud's label that is removed", labels({ [zone]: 'a' }, {})],
  ["a cloud's label on an old node", { ...labels({}, { [zone]: 'a' }), starting: false }],
  [
    'a label that isolates a new node',
    labels({}, { 'example.com.node-restriction.kubernetes.io/pci': 'true' }),
  ],
  ['a role on a new node', labels({}, { 'node-role.kubernetes.io/gpu': '' })],
  ['a condition together with another taint', taints([], [notReady, team])],
  [
    'a condition with an effect that its controller never sets',
    taints([], ['node.kubernetes.io/disk-pressure:NoExecute']),
  ],
  ['a condition that was edited with kubectl', taints([], [notReady], { fieldManager: 'kubectl-taint' })],
  ['a condition that a named person removed', taints([notReady], [], { users: ['dana'] })],
])('leaves %s as a row of its own', (_, change) => {
  expect(routine(change)).toBeUndefined();
});

it('takes the condition of a node that is neither new nor leaving for flapping', () => {
  expect(routine(taints([], [notReady]))).toBe('flapping');
});
