import { Interner, slim } from '@taintdeck/kube';
import { exists, ownedBy } from '@taintdeck/kube/records.test-kit';
import { planned, tainting } from '../drafts.test-kit';
import { replica, room } from '../replicas.test-kit';
import { causedHarm } from './caused-harm';

function cluster(kind, { replicas = 1, tolerations = [], ...spec }, taints = []) {
  const metadata = { name: 'app', namespace: 'shop', uid: 'app', resourceVersion: '1' };
  const object = { metadata, spec: { replicas, template: { spec: { tolerations } }, ...spec } };
  const pods = Array.from({ length: replicas }, (_, at) => replica(`app-${at}`, 'n1', ownedBy(kind, 'app')));
  return [slim(kind, object, new Interner()), room('n1', 110, taints), ...pods];
}

const rolling = (rollingUpdate) => ({ strategy: { type: 'RollingUpdate', rollingUpdate } });
const recreate = { strategy: { type: 'Recreate' } };

it.each([
  ['Deployment', { replicas: 3, ...recreate }, true],
  ['Deployment', { ...recreate, paused: true }, false],
  ['Deployment', {}, false],
  ['Deployment', rolling({ maxUnavailable: 1 }), true],
  ['Deployment', rolling({ maxSurge: 0 }), true],
  ['Deployment', { replicas: 2, ...rolling({ maxSurge: 0 }) }, false],
  ['Deployment', { replicas: 2, ...rolling({ maxUnavailable: '99%' }) }, false],
  ['Deployment', { replicas: 2, ...rolling({ maxUnavailable: '100%' }) }, true],
  ['StatefulSet', {}, true],
  ['StatefulSet', { replicas: 2 }, false],
  ['StatefulSet', { updateStrategy: { type: 'OnDelete' } }, false],
  ['StatefulSet', { updateStrategy: { rollingUpdate: { partition: 1 } } }, false],
  ['ReplicaSet', {}, false],
])('a new toleration takes a %s with %j down briefly: %s', (kind, spec, down) => {
  const { impact } = planned(cluster(kind, spec), { kind, name: 'app', add: [exists('a')] });
  expect(impact.outages).toMatchObject(down ? [{ name: 'app', lasting: false }] : []);
  expect(impact.workloads).toMatchObject(down ? [{ evicted: 0, readyDuring: 0 }] : []);
  expect(impact.evictions).toEqual([]);
});

it('calls the outage lasting when the new pod cannot take the place of the old one', () => {
  const records = cluster('StatefulSet', { tolerations: [exists('a')] }, ['a:NoSchedule']);
  const { impact } = planned(records, { kind: 'StatefulSet', name: 'app', remove: [exists('a')] });
  expect(impact.outages).toMatchObject([{ name: 'app', lasting: true }]);
});

it('lists a workload once that is both evicted and rolled', () => {
  const { impact } = planned(
    [...cluster('StatefulSet', {}), room('n2')],
    [{ kind: 'StatefulSet', name: 'app', add: [exists('b')] }, tainting(['n1'], 'a:NoExecute')],
  );
  expect([impact.outages.length, impact.workloads.length]).toEqual([1, 1]);
});

it('holds the outage against the plan, whatever timers run elsewhere', () => {
  const { impact } = planned(cluster('StatefulSet', {}), {
    kind: 'StatefulSet',
    name: 'app',
    add: [exists('a')],
  });
  const evictions = [{ cause: 'running-timer', group: 'other', namespace: 'shop' }];
  expect(causedHarm({ ...impact, evictions }).outages).toHaveLength(1);
});
