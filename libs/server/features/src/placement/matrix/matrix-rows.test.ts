import { ClusterStore, recordKinds, stateOf } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { controller, node, ownedBy, pod } from '@taintdeck/kube/records.test-kit';
import { PodCensus } from '../common/pod-census';
import { matrixRows } from './matrix-rows';

function rowsOf(state) {
  const census = new PodCensus(state);
  return matrixRows(state, census, state.workloads, census.groups);
}

const replica = (index, nodeName, phase = 'Running') => ({
  ...pod(`db-${index}`, {}, ownedBy('StatefulSet', 'db')),
  nodeName,
  phase,
});

function largeWorkload() {
  const store = new ClusterStore();
  store.put(node('a'));
  store.put(node('b', ['team=ml:NoSchedule']));
  store.put(controller('StatefulSet', 'db', {}));
  store.put(controller('StatefulSet', 'quiet', {}));
  for (let index = 0; index < 102; index++) store.put(replica(index, 'a'));
  return store;
}

it('reports a pod that has come to a node that it does not tolerate', () => {
  const store = largeWorkload();
  const [db, quiet] = rowsOf(store.state());
  store.put(replica(0, 'b'));
  const after = rowsOf(store.state());
  expect(after[1]).toEqual(quiet);
  expect([db.problems, after[0].problems]).toEqual([[], ['untolerated']]);
});

it('gives a new row when admission or the pools change, though no node or pod does', () => {
  const store = new ClusterStore();
  store.put(node('a'));
  store.put(controller('Deployment', 'web', {}));
  const web = () => rowsOf(store.state())[0];
  const identity = { resourceVersion: '1', createdAt: null };
  expect(web()).toMatchObject({ problems: [], cells: [{ fit: 'fits' }] });

  const labels = { tier: 'burst' };
  store.put({ kind: 'Namespace', uid: 'shop', name: 'shop', ...identity, labels: {}, nodeSelector: labels });
  expect(web()).toMatchObject({ problems: ['nowhere'], cells: [{ fit: 'not-selected' }] });

  const shape = { labels, requirements: [], taints: [], allocatable: {}, canGrow: true, replicas: null };
  store.put({ kind: 'NodePool', uid: 'burst', name: 'burst', ...identity, ...shape });
  expect(web()).toMatchObject({ problems: [], cells: [{ fit: 'not-selected' }, { fit: 'fits' }] });
});

it('equals the rows of a state built afresh, after any events', () => {
  const nodeName = fc.constantFrom('a', 'b', 'gone', null);
  const taints = fc.subarray(['team=ml:NoSchedule', 'fault:NoExecute']);
  const putPod = fc
    .tuple(fc.nat(105), nodeName, fc.constantFrom('Running', 'Pending', 'Failed'))
    .map((made) => (store) => store.put(replica(...made)));
  const event = fc.oneof(
    { weight: 6, arbitrary: putPod },
    {
      weight: 4,
      arbitrary: fc.nat(105).map((index) => (store) => store.remove('Pod', 'shop', `db-${index}`)),
    },
    { weight: 1, arbitrary: taints.map((each) => (store) => store.put(node('a', each))) },
    { weight: 1, arbitrary: fc.subarray(['Pod']).map((kinds) => (store) => store.setUnreadable(kinds)) },
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(event, fc.boolean()), { maxLength: 30, size: 'max' }), (events) => {
      const store = largeWorkload();
      for (const [happen, look] of events) {
        happen(store);
        if (!look) continue;
        const afresh = stateOf(recordKinds.flatMap((kind) => [...store.records(kind)]));
        expect(rowsOf(store.state())).toEqual(rowsOf({ ...afresh, unreadable: store.state().unreadable }));
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});
