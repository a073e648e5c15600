import { EvictionLedger } from './eviction-ledger';

const going = (disruptionReason) => [{ uid: 'u', terminating: true, disruptionReason }];

it.each([
  ['is gone', 10, [], 1],
  ['is gone, a day later', 86_400, [], 0],
  ['is still running', 10, [{ uid: 'u', terminating: false, disruptionReason: null }], 0],
  ['is being evicted, a day later', 86_400, going('EvictionByEvictionAPI'), 1],
  ['is being deleted by somebody else', 10, going(null), 0],
])('settles an unanswered eviction whose pod %s', (_case, secondsAgo, pods, movedCount) => {
  const at = new Date(Date.now() - secondsAgo * 1000).toISOString();
  const ledger = new EvictionLedger({
    moved: [],
    intended: [{ namespace: 'a', name: 'p', uid: 'u', node: 'n', at }],
  });
  ledger.settleDoubts({ podsOn: () => pods });
  const { moved, intended } = ledger.before([]);
  expect([moved.length, intended]).toEqual([movedCount, []]);
});
