import { diagnose, findingsOf, evaluateGroup, matrixGroupsOf, runsNowhere, stateOf } from '../index';
import { host, machine, near, service, spreadOver, zone } from '../occupancy/occupancy.test-kit';
import { codes, controller, exists, ownedBy, pod, pool } from '../records.test-kit';

const control = machine('c1', ['node-role.kubernetes.io/control-plane:NoSchedule']);
const team = machine('b1', ['team=x:NoSchedule']);
const gpus = machine('g1', ['gpu:NoSchedule'], { allocatable: { cpu: 4000, 'nvidia.com/gpu': 1 } });
const waiting = (spec, fields) =>
  pod('p', spec, { phase: 'Pending', ready: false, labels: { app: 'web' }, ...fields });

function answer(records, spec) {
  const pending = waiting(spec);
  const { why, fixes } = diagnose(stateOf([...records.flat(), pending]), pending);
  return [
    why.params.causeCode ?? why.code,
    ...fixes.map(({ reason }) => reason.params.taints ?? reason.code),
  ];
}

describe('why a pod is Pending', () => {
  const a1 = machine('a1');

  it('leads a pod that asks for a device only to a node that has one', () => {
    expect(answer([a1, team, gpus], { requests: { 'nvidia.com/gpu': 1 } })).toEqual([
      'unfit_no_device',
      'gpu:NoSchedule',
    ]);
  });

  it('never leads to a control plane', () => {
    expect(answer([control], {})).toEqual(['pending_blocked']);
    expect(answer([control, team], {})).toEqual(['pending_blocked', 'team=x:NoSchedule']);
  });

  it("offers a smaller request before another team's pool", () => {
    const full = [a1, team, service('other', ['a1'], { cpu: 3000 })];
    expect(answer(full, { requests: { cpu: 2000 } })).toEqual([
      'unfit_no_room',
      'fix_lower_requests',
      'team=x:NoSchedule',
      'fix_add_node',
    ]);
  });

  it.each([
    [
      { spread: [spreadOver('web', host)] },
      ['unfit_spread', 'fix_spread_honor_taints', 'fix_spread_anyway', 'fix_add_node'],
    ],
    [
      { podAntiAffinity: [near('web')] },
      ['unfit_pod_anti_affinity', 'fix_prefer_anti_affinity', 'fix_add_node'],
    ],
    [{ podAffinity: [near('absent')] }, ['unfit_pod_affinity', 'fix_prefer_affinity']],
    [{ schedulingGates: ['quota'] }, ['unfit_gated', 'fix_remove_gates']],
    [{ volumes: [{ type: 'claim', name: 'data', claimName: 'gone' }] }, ['unfit_claim_missing']],
    [{ schedulerName: 'volcano' }, ['unjudged_scheduler']],
    [{}, ['pending_fits_now']],
  ])('answers for %j', (constraints, expected) => {
    expect(answer([a1, control, service('web', ['a1'])], { constraints })).toEqual(expected);
  });

  it('does not offer to remove a selector that the template lacks', () => {
    const owners = [
      controller('Deployment', 'web'),
      controller('ReplicaSet', 'web-1', {}, ownedBy('Deployment', 'web')),
    ];
    const pending = waiting({ nodeSelector: { added: 'later' } }, ownedBy('ReplicaSet', 'web-1'));
    expect(diagnose(stateOf([a1, ...owners, pending]), pending).fixes).toEqual([]);
  });

  it('offers no fix that would cure only one of two causes', () => {
    const constraints = { podAntiAffinity: [near('web')], podAffinity: [near('absent')] };
    expect(answer([a1, service('web', ['a1'])], { constraints })).toHaveLength(1);
  });
});

describe('findings about waiting', () => {
  const now = new Date('2027-01-01T12:00:00Z');
  const rules = (records, options) =>
    findingsOf(stateOf(records.flat()), { now, ...options }).map(({ rule }) => rule);
  const full = [machine('a1'), service('other', ['a1'], { cpu: 3000 })];
  const since = (time) => waiting({ requests: { cpu: 2000 } }, { createdAt: `2027-01-01T${time}Z` });

  it('come after five minutes', () => {
    const patient = { crowdedAfterSeconds: 300 };
    expect(rules([...full, since('11:55:01')], patient)).toEqual([]);
    expect(rules([...full, since('11:55:00')], patient)).toEqual(['unschedulable', 'pending-pod']);
  });

  it('are no error for a workload that only lacks places for some replicas', () => {
    expect(rules([...full, { ...since('11:00:00'), ...ownedBy('ReplicaSet', 'other') }])).toEqual([
      'pending-pod',
    ]);
  });

  it('are not raised for a pod that runs, or a DaemonSet that only a tainted empty pool would suit', () => {
    const stale = pod('p', { nodeSelector: { label: 'removed' } }, { nodeName: 'a1' });
    const windows = controller('DaemonSet', 'proxy', { nodeSelector: { 'kubernetes.io/os': 'windows' } });
    expect(rules([machine('a1'), pool('batch', ['batch:NoSchedule']), stale, windows])).toEqual([]);
  });

  it('are no error where a Terminating pod, an unknown priority or Fargate may make room', () => {
    const wanting = (constraints) =>
      controller('Deployment', 'web', { requests: { cpu: 2000 }, constraints });
    const ending = full.flat().map((each) => (each.kind === 'Pod' ? { ...each, terminating: true } : each));
    expect(rules([...full, wanting({})])).toEqual(['unschedulable']);
    expect(rules([ending, wanting({})])).toEqual([]);
    expect(rules([...full, wanting({ priorityClassName: 'elsewhere' })])).toEqual([]);
    expect(
      rules([machine('a1', ['eks.amazonaws.com/compute-type=fargate:NoSchedule']), wanting({})]),
    ).toEqual([]);
  });

  it('are an error for a topology key that no node has, and for a daemon pod that no node can hold', () => {
    const mistyped = controller('Deployment', 'web', { constraints: { podAffinity: [near('web', 'zoen')] } });
    const huge = controller('DaemonSet', 'agent', { requests: { cpu: 64_000 } });
    expect(rules([machine('a1'), mistyped, huge])).toEqual(['unschedulable', 'unschedulable']);
  });

  it('name a pod that is stuck Terminating on an unreachable node', () => {
    const ending = pod('p', {}, { ...ownedBy('StatefulSet', 'db'), nodeName: 'a1', terminating: true });
    const dead = machine('a1', ['node.kubernetes.io/unreachable:NoSchedule']);
    expect(rules([dead, machine('a2'), ending])).toEqual(['stuck-terminating']);
    expect(rules([machine('a1'), ending])).toEqual([]);
  });

  it('are only a warning where an autoscaler that cannot be seen may make the node', () => {
    const web = controller('Deployment', 'web', { nodeSelector: { pool: 'elsewhere' } });
    expect(rules([machine('a1', [], { labels: { 'karpenter.sh/nodepool': 'p' } }), web])).toEqual([
      'awaits-autoscaler',
    ]);
  });
});

describe('a pool with no node', () => {
  const requirements = [{ key: zone, operator: 'In', values: ['a', 'b'] }];
  const batch = (fields) => pool('batch', ['batch:NoSchedule'], { requirements, ...fields });
  const stateWith = (nodeSelector, definition = batch()) =>
    stateOf([
      control,
      definition,
      controller('Deployment', 'web', { nodeSelector, tolerations: [exists('batch')] }),
    ]);

  it.each([
    [{ 'karpenter.sh/nodepool': 'batch' }, []],
    [{ [zone]: 'b', 'kubernetes.io/arch': 'arm64' }, []],
    [{ [zone]: 'd' }, ['blocked_by_node_selector']],
    [{ 'kubernetes.io/os': 'linus' }, ['blocked_by_node_selector']],
    [{ disk: 'ssd' }, ['blocked_by_node_selector']],
  ])('is judged for %j by the node that it could make', (nodeSelector, blockers) => {
    const state = stateWith(nodeSelector);
    const [{ verdict, count }] = evaluateGroup(state, state.workloads[0], matrixGroupsOf(state).at(-1));
    expect([codes(verdict.blockers.map(({ reason }) => reason)), count]).toEqual([blockers, 0]);
    expect(runsNowhere(state, state.workloads[0])).toBe(blockers.length > 0);
  });

  it('is what a pod that selects it waits for', () => {
    const spec = { nodeSelector: { 'karpenter.sh/nodepool': 'batch' }, tolerations: [exists('batch')] };
    expect(answer([machine('a1'), batch()], spec)).toEqual(['pending_awaits_pool']);
  });

  it('helps nobody once it cannot grow', () => {
    const state = stateWith({}, batch({ canGrow: false }));
    expect(runsNowhere(state, state.workloads[0])).toBe(true);
  });
});
