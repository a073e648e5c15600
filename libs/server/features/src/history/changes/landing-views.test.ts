import { taint } from '@taintdeck/kube/records.test-kit';
import { landingsOf } from './landing-views';

const hour = (count) => new Date(count * 3_600_000).toISOString();
const lift = {
  type: 'taints',
  before: [taint('team=ml:NoSchedule')],
  after: [],
  at: new Date(hour(10)),
  earliestAt: null,
  details: { landings: { from: hour(10), until: hour(34) } },
};
const cluster = { scope: { sees: (namespace) => namespace === 'shop' }, removedAt: null };
const landed = (namespace, name, at = 11) => ({
  kind: 'Job',
  namespace,
  name,
  pod: name,
  at: hour(at),
  taints: [],
});
const gap = (from, to, kind = null) => ({ kind, from: hour(from), to: to && hour(to) });

it('lists and counts only what the reader may see, earliest first', () => {
  const annotations = [
    { workloads: [landed('shop', 'b', 12), landed('bank', 'c')] },
    { workloads: [landed('shop', 'a')] },
  ];
  const { count, workloads, unknown, until } = landingsOf(lift, annotations, cluster, []);
  expect([count, workloads.map(({ pod }) => pod), unknown, until]).toEqual([2, ['a', 'b'], null, hour(34)]);
});

it.each([
  ['a record without a window', { details: null }, [], [], 'landings_not_followed'],
  ['a change that was found after a gap', { earliestAt: new Date(0) }, [], [], 'landings_gap'],
  ['a gap in the window', {}, [], [gap(20, 21)], 'landings_gap'],
  ['a gap that lasts', {}, [], [gap(20, null)], 'landings_gap'],
  ['unwatched pods', {}, [{ podsUnseen: true }], [], 'landings_pods_unseen'],
  ['a full list', {}, [{ workloads: Array(200).fill(landed('bank', 'a')) }], [], 'landings_too_many'],
  ['gaps before and after the window', {}, [], [gap(1, 9), gap(35, null)], undefined],
  ['a gap after the taint was back', {}, [{ endedAt: hour(15) }], [gap(20, 21)], undefined],
  ['a gap of another kind', {}, [], [gap(20, 21, 'CronJob')], undefined],
])('says what is unknown with %s', (_, fields, annotations, gaps, code) => {
  expect(landingsOf({ ...lift, ...fields }, annotations, cluster, gaps).unknown?.code).toBe(code);
});
