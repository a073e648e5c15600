import fc from 'fast-check';
import { ClusterStore, runsNowhere, stateOf } from '../index';
import { controller, exists, node } from '../records.test-kit';

it('says of a cluster whose nodes come, change and go what it says of that cluster read afresh', () => {
  const workloads = () => [
    controller('Deployment', 'anywhere'),
    controller('Deployment', 'tolerant', { tolerations: [exists('team')] }),
    controller('Deployment', 'choosy', { nodeSelector: { disk: 'ssd' } }),
    controller('Deployment', 'large', { requests: { cpu: 3000 } }),
  ];
  const change = fc.record({
    name: fc.constantFrom('a', 'b', 'c'),
    gone: fc.boolean(),
    taints: fc.subarray(['team:NoSchedule', 'other:NoExecute']),
    labels: fc.constantFrom({}, { disk: 'ssd' }),
    allocatable: fc.constantFrom({ cpu: 2000 }, { cpu: 4000 }),
  });
  const answers = (state) => state.workloads.map((workload) => runsNowhere(state, workload));
  fc.assert(
    fc.property(fc.array(change, { minLength: 4 }), (changes) => {
      const store = new ClusterStore();
      for (const workload of workloads()) store.put(workload);
      for (const { name, gone, taints, ...fields } of changes) {
        if (gone) store.remove('Node', null, name);
        else store.put(node(name, taints, fields));
        expect(answers(store.state())).toEqual(answers(stateOf([...store.state().nodes, ...workloads()])));
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});
