import fc from 'fast-check';
import { assessImpact, stateOf } from '../index';
import { exists, node, pod } from '../records.test-kit';
import { app, impactOfTaint, subject, tainting } from './edits.test-kit';
import { editedCluster } from './random-clusters.test-kit';

const allocatable = { cpu: 4000, memory: 8000, pods: 10 };
const inPool = (name, taints = [], fields = {}) =>
  node(name, taints, { labels: { pool: name.split('-')[0] }, allocatable, ...fields });
const sized = (cpu) => ({ requests: { cpu, memory: 1000 } });
const flowsIn = ({ flows }) =>
  flows
    .map(({ from, outcome, to, pods }) => `${from} > ${outcome === 'moved' ? to : outcome} ${pods}`)
    .sort();
const roomOf = ({ room }, name) => room.find(({ pool }) => pool === name);

describe('a pool whose pods do not all fit elsewhere', () => {
  const impact = impactOfTaint(
    [
      [inPool('old-1'), inPool('old-2'), inPool('spare-1')],
      app('Deployment', 'web', ['old-1', 'old-1', 'old-2'], sized(1500)),
      app('DaemonSet', 'agent', ['old-1', 'old-2', 'spare-1'], sized(100)),
      pod('scratch', sized(200), { nodeName: 'old-2' }),
    ],
    ['old-1', 'old-2'],
    ['wipe:NoExecute'],
  );

  it('sends each pod to a pool, to Pending or to its end', () => {
    expect(flowsIn(impact)).toEqual(['old > gone 1', 'old > pending 1', 'old > removed 2', 'old > spare 2']);
  });

  it('has no free room once it is tainted, however empty, and the other has less', () => {
    expect(roomOf(impact, 'old')).toMatchObject({
      before: { openNodes: 2, cpu: { allocatable: 8000, requested: 4900, free: 3100 } },
      after: { openNodes: 0, cpu: { allocatable: 8000, requested: 0, free: 0 } },
    });
    expect(roomOf(impact, 'spare').after).toMatchObject({
      cpu: { requested: 3100, free: 900 },
      memory: { requested: 3000, free: 5000 },
      pods: { requested: 3, free: 7 },
    });
  });
});

describe('free room', () => {
  const closingOne = (state) => assessImpact(state, tainting(state, ['a-1'], ['x:NoSchedule']));

  it('counts under the pool’s own taint, and not on a node that is cordoned, down or tainted apart', () => {
    const own = 'gpu:NoSchedule';
    const nodes = [
      inPool('a-1', [own]),
      inPool('a-2', [own, 'soft:PreferNoSchedule']),
      inPool('a-3', [own], { unschedulable: true }),
      inPool('a-4', [own], { ready: false }),
      inPool('a-5', [own, 'repair:NoSchedule']),
    ];
    expect(roomOf(closingOne(stateOf(nodes)), 'a')).toMatchObject({
      taints: [own],
      before: { openNodes: 2, cpu: { free: 8000 } },
      after: { openNodes: 1, cpu: { free: 4000 } },
    });
  });

  it('appears when a taint is lifted from a whole pool', () => {
    const { before, after } = roomOf(impactOfTaint([inPool('a-1', ['x:NoSchedule'])], ['a-1'], ['x-']), 'a');
    expect([before.cpu.free, after.cpu.free]).toEqual([0, 4000]);
  });

  it('is unknown where pods cannot be read, or a node states no capacity', () => {
    const unknown = { cpu: null, memory: null, pods: null };
    for (const state of [
      stateOf([inPool('a-1')], undefined, ['Pod']),
      stateOf([inPool('a-1'), inPool('a-2', [], { allocatable: {} })]),
    ])
      expect(roomOf(closingOne(state), 'a')).toMatchObject({ before: unknown, after: unknown });
  });

  it('goes with the nodes that are lost', () => {
    const state = stateOf([inPool('a-1'), inPool('a-2')]);
    const impact = assessImpact(state, { nodes: [], workloads: [], without: ['a-1'] });
    expect(roomOf(impact, 'a').after).toMatchObject({ nodes: 1, cpu: { allocatable: 4000, free: 4000 } });
  });

  it('is not freed by a rollout that cannot go on', () => {
    const state = stateOf([inPool('a-1'), ...app('Deployment', 'web', ['a-1', 'a-1'], sized(1000))]);
    const edit = {
      subject: subject('Deployment', 'web'),
      tolerations: [exists('x')],
      nodeSelector: { pool: 'none' },
    };
    const impact = assessImpact(state, { nodes: [], workloads: [edit] });
    expect([flowsIn(impact), impact.room]).toEqual([['a > held-up 1', 'a > pending 1'], []]);
  });
});

it('draws every pod of any edit once, and agrees with the counts and with the room', () => {
  const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
  const seen = new Set();
  fc.assert(
    fc.property(editedCluster, ({ state, edit }) => {
      const { flows, room, workloads, pending, evictions } = assessImpact(state, edit);
      const drawn = (wanted) => sum(flows, ({ outcome, pods }) => (outcome === wanted ? pods : 0));
      for (const { outcome } of flows) seen.add(outcome);
      expect(sum(flows, ({ pods }) => pods)).toBe(sum(workloads, ({ evicted }) => evicted));
      expect(drawn('pending')).toBe(sum(pending, ({ pods }) => pods));
      expect(drawn('gone')).toBe(evictions.filter(({ fate }) => fate === 'lost').length);
      expect(drawn('moved')).toBe(evictions.filter(({ fate }) => fate === 'replaced').length);
      for (const { pool, before, after } of drawn('unsure') === 0 ? room : []) {
        const net = sum(flows, ({ from, to, pods }) => (Number(to === pool) - Number(from === pool)) * pods);
        expect(after.pods.requested).toBe(before.pods.requested + net);
      }
    }),
    { seed: 7, numRuns: 400 },
  );
  expect([...seen].sort()).toEqual(['gone', 'moved', 'pending', 'removed']);
});
