import { ClusterStore } from '@taintdeck/scheduling';
import { controller, node, ownedBy, pod } from '@taintdeck/kube/records.test-kit';
import { PodCensus } from './pod-census';

it('counts a large workload again when its pods, the nodes or what is readable change', () => {
  const store = new ClusterStore();
  store.put(node('a'));
  store.put(node('b'));
  store.put(controller('StatefulSet', 'db', {}));
  for (let index = 0; index < 200; index++)
    store.put(pod(`db-${index}`, { nodeName: 'a' }, ownedBy('StatefulSet', 'db')));
  const tally = () => new PodCensus(store.state()).tally(store.state().workloads[0]);

  expect(tally()).toMatchObject({ running: 200, problems: [] });
  store.remove('Pod', 'shop', 'db-0');
  expect(tally()).toMatchObject({ running: 199, problems: [] });
  store.put(node('a', ['team=ml:NoExecute']));
  expect(tally()).toMatchObject({ running: 199, problems: ['evicting'] });
  store.setUnreadable(['Pod']);
  expect(tally().running).toBeNull();
});

it('finds the workloads whose own rows show a pod in trouble', () => {
  const store = new ClusterStore();
  const tolerations = [{ key: 'team', operator: 'Exists' }];
  store.put(node('a'));
  store.put(node('b', ['team=ml:NoSchedule']));
  for (const name of ['calm', 'guest', 'stray', 'waits']) store.put(controller('StatefulSet', name, {}));
  const put = (owner, spec, nodeName, phase = 'Running') =>
    store.put({ ...pod(`${owner}-0`, spec, ownedBy('StatefulSet', owner)), nodeName, phase });
  put('calm', {}, 'a');
  put('guest', { tolerations }, 'b');
  put('stray', {}, 'b');
  put('waits', {}, null, 'Pending');
  const troubled = () => {
    const census = new PodCensus(store.state());
    const found = store.state().workloads.filter((workload) => census.tally(workload).problems.length > 0);
    expect(census.troubledWorkloads()).toEqual(new Set(found));
    return found.map(({ name }) => name);
  };

  expect(troubled()).toEqual(['stray', 'waits']);
  put('stray', {}, 'b', 'Succeeded');
  expect(troubled()).toEqual(['waits']);
  store.put(node('a', ['fault:NoSchedule']));
  store.put(node('b', ['other:NoSchedule']));
  store.put(node('c'));
  expect(troubled()).toEqual(['calm', 'guest', 'waits']);
});
