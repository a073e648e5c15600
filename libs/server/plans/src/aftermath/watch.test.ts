import { assessImpact, stateOf } from '@taintdeck/scheduling';
import { evicting, replica, room, web } from '@taintdeck/planning/replicas.test-kit';
import { Watch } from './watch';

const finishedAt = new Date('2027-01-02T00:00:00Z');
const stays = [web(2), replica('stays', 'n2')];
const impact = assessImpact(
  stateOf([room('n1'), room('n2'), ...stays, replica('goes', 'n1')]),
  evicting('n1'),
);
const after = (...pods) => stateOf([room('n1', 110, ['a:NoExecute']), room('n2', 1), ...stays, ...pods]);
const replacement = (nodeName, fields = {}) => replica('new', nodeName, { later: true, ...fields });

function look(watch, state, minutes = 1, ended = finishedAt) {
  const steps = watch.look(state, ended, new Date(finishedAt.getTime() + minutes * 60_000));
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

it.each([
  ['not-evicted', [replica('goes', 'n1')]],
  ['terminating', [replica('goes', 'n1', { terminating: true })]],
  ['missing', []],
  ['pending', [replacement(null)]],
  ['starting', [replacement('n2', { ready: false })]],
  ['ready', [replacement('n2')]],
])('tells a workload that is %s, and settles only once it is ready', (status, pods) => {
  expect(look(new Watch(impact), after(...pods))).toMatchObject({
    settled: status === 'ready',
    workloads: [{ name: 'web', status, why: status === 'pending' ? { code: expect.any(String) } : null }],
  });
});

it('does not blame the plan for a pod that was Pending before', () => {
  const { workloads } = look(new Watch(impact), after(replica('older', null), replacement('n2')));
  expect(workloads).toMatchObject([{ status: 'ready', pending: 0 }]);
});

it('keeps a workload that has recovered as ready, but not while the plan runs', () => {
  const [recovered, broken] = [after(replacement('n2')), after(replacement(null))];
  const [ended, running] = [new Watch(impact), new Watch(impact)];
  look(ended, recovered);
  expect(look(running, recovered, 1, null).settled).toBe(false);
  expect([ended, running].map((watch) => look(watch, broken).workloads[0].status)).toEqual([
    'ready',
    'pending',
  ]);
});

it('settles as it stands once its time is up', () => {
  expect(look(new Watch(impact), after(replacement(null)), 15)).toMatchObject({
    settled: true,
    asOf: '2027-01-02T00:15:00.000Z',
    workloads: [{ status: 'pending' }],
  });
});

it('is unknown when pods are', () => {
  expect(look(new Watch(impact), { ...after(), unreadable: ['Pod'] })).toMatchObject({
    settled: false,
    unknown: { code: 'aftermath_pods_unreadable' },
    workloads: [],
  });
});
