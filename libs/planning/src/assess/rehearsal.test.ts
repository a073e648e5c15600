import { atOnce } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { app, budget, cordoning, nodesIn, rolling } from '../maintenance.test-kit';
import { batchGrowth } from './growth';
import { nextBatch } from './next-batch';
import { standingBlockers } from './passers-by';
import { quorumNotes } from './quorum';

const batchesOf = ({ rehearsal }) => rehearsal.batches.map((names) => names.join(' '));
const namesOf = (list) => list.map(({ name }) => name);
const four = 'a1 a2 a3 a4';
/** Keeps replacements off the nodes whose turn is still to come. */
const onlyOn = (...values) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [
          { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values }] },
        ],
      },
    },
  },
});

describe('the batches', () => {
  it('go zone by zone, with the nodes in the order of their numbers', () => {
    const names = 'b1 a10 a2 a1 b2 a3';
    const plan = cordoning([nodesIn(names)], names);
    expect([batchesOf(plan), plan.rehearsal.safeBatch]).toEqual([['a1 a2 a3', 'a10', 'b1 b2'], 4]);
  });

  it.each([
    ['a budget', [app('web', 'a1 a2 z1 z1'), [budget('web', 1)]]],
    ['a quorum', [app('etcd', 'a1 a2 z1', { kind: 'StatefulSet' })]],
    ['a workload’s last pods', [app('pair', 'a1 a2')]],
  ])('keep apart two nodes that together would take too much of %s', (_what, records) => {
    const plan = cordoning([nodesIn(`${four} z1`), ...records], four);
    expect([batchesOf(plan), plan.impact.outages]).toEqual([['a1 a3 a4', 'a2'], []]);
  });

  it('put together those that a budget or a quorum has room for', () => {
    const records = [
      app('web', 'a1 a2 z1 z1'),
      [budget('web', 2)],
      app('etcd', 'a1 a2 z1 z1 z1', { kind: 'StatefulSet' }),
    ];
    expect(batchesOf(cordoning([nodesIn(`${four} z1`), ...records], four))[0]).toBe('a1 a2 a3');
  });

  it('are smaller than was asked where the pods of more would not fit', () => {
    const plan = cordoning([nodesIn(four, 2), app('web', four)], four);
    expect([plan.rehearsal.safeBatch, batchesOf(plan)[0], plan.impact.pending]).toEqual([2, 'a1 a2', []]);
  });

  it('each meet the pods that the earlier ones have moved, and the nodes that are back', () => {
    const plan = cordoning([nodesIn('a1 a2'), app('solo', 'a1')], 'a1 a2');
    expect([batchesOf(plan), plan.rehearsal.evictions]).toEqual([['a1', 'a2'], 2]);
    expect(plan.impact).toMatchObject({
      evictions: [{ pod: 'solo-0', node: 'a1', fate: 'replaced' }],
      pending: [],
      stranded: [],
    });
  });

  it('hold each node once, in any cluster, and cause no outage that one node at a time would not', () => {
    const names = 'a1 a2 a3 a4 b1 b2 b3';
    const homes = fc.array(fc.constantFrom(...names.split(' ')), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(fc.array(homes, { maxLength: 5 }), fc.integer({ min: 1, max: 4 }), (apps, batch) => {
        const records = [nodesIn(names), ...apps.map((own, index) => app(`w${index}`, own.join(' ')))];
        const { rehearsal, impact } = cordoning(records, names, { rolling: { ...rolling, batch } });
        expect(rehearsal.batches.flat().sort().join(' ')).toBe(names);
        expect(
          rehearsal.batches.filter((own) => own.length > batch || own.some(([zone]) => zone !== own[0][0])),
        ).toEqual([]);
        const singles = apps.flatMap((own, index) => (own.length === 1 ? `w${index}` : []));
        expect([namesOf(impact.outages).sort(), namesOf(rehearsal.unavoidable).sort()]).toEqual([
          singles,
          singles,
        ]);
      }),
      { seed: 16, numRuns: 100 },
    );
  });
});

it('says which workloads are down whatever the order, and why', () => {
  const records = [
    nodesIn(four),
    app('solo', 'a1'),
    app('local', 'a2', { spec: onlyOn('a2') }),
    app('twins', 'a3 a3'),
    app('bare', 'a4', { owner: null }).slice(1),
  ];
  const { rehearsal } = cordoning(records, four);
  expect(
    rehearsal.unavoidable.map(({ name, node, reason }) => `${name} ${node} ${reason.code}`).sort(),
  ).toEqual([
    'bare-0 a4 unavoidable_not_replaced',
    'local a2 unavoidable_no_other_node',
    'solo a1 unavoidable_only_pod',
  ]);
  // Without batches nothing paces the evictions, as with kubectl drain.
  expect(namesOf(cordoning(records, 'a3', { rolling: undefined }).impact.outages)).toEqual(['twins']);
});

it('leaves out of a batch the node that would now do more than was confirmed', () => {
  const { impact: shown, steps, method } = cordoning([nodesIn(four), app('web', 'a1 a4')], 'a1 a2 a3');
  const { state } = cordoning([nodesIn(four), app('web', 'a1 a4'), app('new', 'a3')], 'a1');
  const accepts = (impact) => batchGrowth(shown, impact, 0, 10) === null;
  const next = (from) => atOnce(nextBatch(state, { steps: steps.slice(from), method }, 3, accepts));
  expect(next(0).steps.map(({ subject }) => subject.name)).toEqual(['a1', 'a2']);
  expect(batchGrowth(shown, next(2).impact, 0, 10)).toMatchObject({
    outages: [{ name: 'new' }],
  });
  expect(batchGrowth(shown, next(0).impact, 10, 10)).toMatchObject({
    evictions: { shown: 10, now: 11 },
  });
});

const voters = (homes, fields = {}) => app('zk', homes, { kind: 'StatefulSet', ...fields });
const firstDown = (records) =>
  records.map((each) => (each.name === 'zk-0' ? { ...each, ready: false } : each));

it.each([
  ['is healthy', voters('a1 a2 a3'), []],
  ['has two members on a node, which can move', voters('a2 a2 a3'), []],
  ['has a member down', firstDown(voters('a1 a2 a3')), ['a2']],
  ['has a member down, and a budget', [...firstDown(voters('a1 a2 a3')), budget('zk', 2)], []],
  [
    'has two members that cannot leave their node',
    voters('a2 a2 a3', { spec: { nodeSelector: { 'kubernetes.io/hostname': 'a2' } } }),
    ['a2'],
  ],
])('says where the run will wait for the majority of a StatefulSet that %s', (_what, records, nodes) => {
  const { state, impact } = cordoning([nodesIn(four), records], 'a2');
  expect(quorumNotes(state, impact).map(({ reason }) => reason.params.node)).toEqual(nodes);
});

it('needs no consent for a Job that has come since the preview, which it leaves to finish', () => {
  const scratch = (name, kind, runsToEnd?) =>
    app(name, 'a1', { kind, details: { hasEmptyDir: true, runsToEnd } });
  const { impact: shown } = cordoning([nodesIn(four)], 'a1');
  const now = cordoning(
    [nodesIn(four), scratch('report', 'Job', true), scratch('cache', 'ReplicaSet')],
    'a1',
  );
  const named = (blockers) => blockers.map(({ subject }) => subject.name).sort();
  expect([named(now.blockers), named(standingBlockers(now.state, shown, now))]).toEqual([
    ['cache', 'report'],
    ['cache'],
  ]);
});
