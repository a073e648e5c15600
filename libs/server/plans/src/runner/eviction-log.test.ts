import { EvictionLog } from './eviction-log';

const going = (disruptionReason) => [{ uid: 'u', terminating: true, disruptionReason }];

it.each([
  ['is gone', 10, [], 1],
  ['is gone, a day later', 86_400, [], 0],
  ['is still running', 10, [{ uid: 'u', terminating: false, disruptionReason: null }], 0],
  ['is being evicted, a day later', 86_400, going('EvictionByEvictionAPI'), 1],
  ['is being deleted by somebody else', 10, going(null), 0],
])('resolves an unanswered eviction whose pod %s', (_case, secondsAgo, pods, movedCount) => {
  const now = new Date('2027-01-09T02:00:00Z');
  const at = new Date(now.getTime() - secondsAgo * 1000).toISOString();
  const log = new EvictionLog(
    {
      moved: [],
      intended: [{ namespace: 'a', name: 'p', uid: 'u', node: 'n', at }],
    },
    { now: () => now },
  );
  expect(log.resolveDoubts({ podsOn: () => pods })).toHaveLength(movedCount);
  const { moved, intended } = log.before([]);
  expect([moved.length, intended]).toEqual([movedCount, []]);
});
