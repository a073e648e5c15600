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
