import { Folding } from './folding';

const notReady = { keys: ['node.kubernetes.io/not-ready'], effects: ['NoExecute'] };

/** Each change is a minute older than the one before, unless it says otherwise. */
function foldsOf(changes, limit = 100) {
  const folding = new Folding(limit);
  const base = {
    clusterId: 'eu',
    kind: 'Node',
    namespace: null,
    name: 'n1',
    type: 'taints',
    planId: null,
    fieldManager: null,
    keys: ['team'],
    effects: ['NoSchedule'],
  };
  changes.every(({ minutesAgo, ...change }, id) =>
    folding.take({ ...base, id, at: new Date(1e12 - (minutesAgo ?? id) * 60_000), ...change }),
  );
  return folding.folds.map((fold) => fold.map(({ id }) => id));
}

it.each([
  [
    'a plan, across other changes',
    [{ planId: 'a' }, {}, { planId: 'b' }, { planId: 'a', name: 'n2' }],
    [[0, 3], [1], [2]],
  ],
  [
    'system taints node by node',
    [notReady, { ...notReady, name: 'n2' }, notReady, { ...notReady, clusterId: 'us' }],
    [[0, 2], [1], [3]],
  ],
  ['no episode across another change to the node', [notReady, {}, notReady], [[0], [1], [2]]],
  [
    'no episode across a long calm',
    [notReady, { ...notReady, minutesAgo: 30 }, { ...notReady, minutesAgo: 61 }],
    [[0, 1], [2]],
  ],
  [
    'no system taint edited with kubectl',
    [notReady, { ...notReady, fieldManager: 'kubectl-taint' }],
    [[0], [1]],
  ],
  [
    'no change that also touches another taint',
    [notReady, { ...notReady, keys: [...notReady.keys, 'team'] }],
    [[0], [1]],
  ],
  [
    'no condition with an effect that its controller never sets',
    [notReady, { keys: ['node.kubernetes.io/disk-pressure'], effects: ['NoExecute'] }],
    [[0], [1]],
  ],
])('folds %s', (_story, changes, folds) => {
  expect(foldsOf(changes)).toEqual(folds);
});

it('fills its last fold, and stops at the change that would begin another', () => {
  expect(foldsOf([{}, { planId: 'a' }, { planId: 'a' }, {}, { planId: 'a' }], 2)).toEqual([[0], [1, 2]]);
});
