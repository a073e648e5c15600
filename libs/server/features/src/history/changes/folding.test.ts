import { Folding } from './folding';

const notReady = { kind: 'flapping' };
const scaling = { kind: 'autoscaling' };
/** One edit of each of these nodes, all in one moment. */
const sweep = (key, nodes, minutesAgo = 0) =>
  [...nodes].map((name) => ({ kind: 'sweep', key, name, minutesAgo }));

/** From 01:46:40 UTC back, each change is a minute older than the one before, unless it says otherwise. */
function foldsOf(changes, limit = 100) {
  const folding = new Folding(limit);
  const base = {
    clusterId: 'eu',
    kind: 'Node',
    namespace: null,
    name: 'n1',
    planId: null,
  };
  changes.every(({ minutesAgo, kind, key = kind, ...change }, id) =>
    folding.take(
      { ...base, id, at: new Date(1e12 - (minutesAgo ?? id) * 60_000), ...change },
      kind && { kind, key },
    ),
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
    "a day's autoscaling in every cluster, across other changes",
    [scaling, {}, { ...scaling, name: 'n2', clusterId: 'us' }, { planId: 'a' }, scaling],
    [[0, 2, 4], [1], [3]],
  ],
  [
    'autoscaling day by day',
    [scaling, { ...scaling, minutesAgo: 106 }, { ...scaling, minutesAgo: 107 }],
    [[0, 1], [2]],
  ],
  ['made-up autoscaling apart', [scaling, { ...scaling, key: 'sample' }, scaling], [[0, 2], [1]]],
  ['no episode across autoscaling of the node', [notReady, scaling, notReady], [[0], [1], [2]]],
  [
    'five edits alike, and no fewer',
    [...sweep('x', 'abcdef'), ...sweep('y', 'abcd')],
    [[0, 1, 2, 3, 4, 5], [6], [7], [8], [9]],
  ],
  [
    'a sweep across a change to another node',
    [...sweep('x', 'abc'), ...sweep('y', 'z'), ...sweep('x', 'de')],
    [[0, 1, 2, 4, 5], [3]],
  ],
  [
    'no sweep across another change to one of its nodes',
    [...sweep('x', 'abcde'), ...sweep('y', 'f'), ...sweep('x', 'f')],
    [[0, 1, 2, 3, 4], [5], [6]],
  ],
  [
    'no node twice in one sweep',
    sweep('x', 'abcdeabcde'),
    [
      [0, 1, 2, 3, 4],
      [5, 6, 7, 8, 9],
    ],
  ],
  ['no sweep across a pause', [...sweep('x', 'abcde'), ...sweep('x', 'f', 2)], [[0, 1, 2, 3, 4], [5]]],
])('folds %s', (_story, changes, folds) => {
  expect(foldsOf(changes)).toEqual(folds);
});

it('finishes a long sweep, and leaves what follows to the next page', () => {
  const nodes = Array.from({ length: 600 }, (_, index) => `n${index}`);
  expect(foldsOf([...sweep('x', nodes), ...sweep('y', nodes)]).map(({ length }) => length)).toEqual([600]);
});

it('fills its last fold, and stops at the change that would begin another', () => {
  expect(foldsOf([{}, { planId: 'a' }, { planId: 'a' }, {}, { planId: 'a' }], 2)).toEqual([[0], [1, 2]]);
});
