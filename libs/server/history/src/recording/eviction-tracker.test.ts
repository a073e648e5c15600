import { exists, node, ownedBy, pod, taint } from '@taintdeck/kube/records.test-kit';
import { taintIdOf } from '../records/versions';
import { EvictionTracker } from './eviction-tracker';

const second = (count) => new Date(count * 1000).toISOString();

describe('a pod that is seen to go just before a taint is seen', () => {
  it.each([
    ['is not its victim', { disruptionReason: null }, 0],
    ['is, if the eviction controller says so', { disruptionReason: 'DeletionByTaintManager' }, 1],
    ['is, if it belongs to a DaemonSet', { disruptionReason: null, ...ownedBy('DaemonSet', 'agent') }, 1],
  ])('%s', (_, fields, count) => {
    let version = { ...node('a'), taintOrigins: {} };
    const tracker = new EvictionTracker(() => version);
    tracker.noteDeparture(pod('p', {}, { nodeName: 'a', ...fields }), 0);
    version = { ...version, taints: [taint('k:NoExecute')] };
    expect(tracker.takeRecords(1000, { comparisonOperators: false }, () => second(1))).toHaveLength(count);
  });
});

describe('a pod whose time runs out', () => {
  const [later, earlier] = [taint('later:NoExecute'), taint('earlier:NoExecute')];
  const taintOrigins = {
    [taintIdOf(earlier)]: { since: second(10), changeId: 'earlier' },
    [taintIdOf(later)]: { since: second(100), changeId: 'later' },
  };
  const tolerations = [
    { ...exists('earlier'), tolerationSeconds: 300 },
    { ...exists('later'), tolerationSeconds: 60 },
  ];

  it.each([
    ['is charged to the taint that started its timer', second(20), tolerations, 'earlier'],
    ['is charged to the shorter of two that it met together', second(200), tolerations, 'later'],
    ['is charged to a later taint that it does not tolerate', second(20), [tolerations[0]], 'later'],
  ])('%s', (_, scheduledAt, tolerations, refersTo) => {
    const tracker = new EvictionTracker(() => ({ ...node('a'), taints: [later, earlier], taintOrigins }));
    const fields = { nodeName: 'a', scheduledAt, disruptionReason: 'DeletionByTaintManager' };
    tracker.noteDeparture(pod('p', { tolerations }, fields), 0);
    expect(tracker.takeRecords(1000, { comparisonOperators: false }, () => second(1))).toMatchObject([
      { refersTo },
    ]);
  });
});
