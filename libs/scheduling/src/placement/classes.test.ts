import fc from 'fast-check';
import { ClusterStore, explain, evaluateGroup, nodeGroupsOf, placementOf, stateOf } from '../index';
import { controller, exists, node, runtimeClass } from '../records.test-kit';

const hostname = 'kubernetes.io/hostname';
const name = fc.constantFrom('n0', 'n1', 'n2', '7', 'absent');
const zone = fc.constantFrom('a', 'b');
const inOrNot = fc.constantFrom('In', 'NotIn');
const rarely = (arbitrary, otherwise) =>
  fc.oneof({ arbitrary: fc.constant(otherwise), weight: 3 }, { arbitrary, weight: 1 });

const nodes = fc
  .array(
    fc.record({
      taints: fc.subarray(['a:NoSchedule', 'b:NoExecute', 'c:PreferNoSchedule'], { maxLength: 1 }),
      unschedulable: rarely(fc.constant(true), false),
      labels: fc.record({ zone, pool: fc.constantFrom('x', 'y'), [hostname]: name }, { requiredKeys: [] }),
    }),
    { maxLength: 20, size: 'max' },
  )
  .map((all) => all.map(({ taints, ...fields }, index) => node(`n${index}`, taints, fields)));

const expression = fc.oneof(
  fc.record({ key: fc.constant('zone'), operator: inOrNot, values: fc.tuple(zone) }),
  fc.record({ key: fc.constant(hostname), operator: inOrNot, values: fc.tuple(name, name) }),
  fc.record({ key: fc.constantFrom(hostname, 'pool'), operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  fc.constant({ key: hostname, operator: 'Gt', values: ['3'] }),
);
const term = fc.record({
  matchExpressions: fc.array(expression, { maxLength: 2 }),
  matchFields: rarely(
    fc.tuple(fc.record({ key: fc.constant('metadata.name'), operator: inOrNot, values: fc.tuple(name) })),
    [],
  ),
});
const template = fc.record({
  tolerations: fc.subarray([exists('a'), exists('b', 'NoExecute', 5), exists('c'), exists('', 'NoSchedule')]),
  nodeSelector: rarely(fc.record({ zone, [hostname]: name }, { requiredKeys: [] }), {}),
  requiredAffinity: fc.option(fc.array(term, { minLength: 1, maxLength: 2 }), { freq: 2 }),
  nodeName: rarely(name, null),
  runtimeClassName: rarely(fc.constant('sandbox'), null),
});
const controllers = fc
  .array(fc.tuple(fc.constantFrom('Deployment', 'DaemonSet'), template), { minLength: 1, maxLength: 6 })
  .map((all) => all.map(([kind, each], index) => controller(kind, `w${index}`, each)));
const sandbox = runtimeClass('sandbox', { tolerations: [exists('a')], nodeSelector: { zone: 'a' } });

/** One workload in a state of its own, so that it shares no class or cache. */
function plainVerdicts(record, someNodes) {
  const alone = stateOf([record, sandbox]);
  return new Map(someNodes.map((each) => [each.name, explain(alone, alone.workloads[0], each)]));
}

describe('judging class against class', () => {
  it('equals judging each workload against each node', () => {
    fc.assert(
      fc.property(nodes, controllers, (someNodes, someControllers) => {
        const state = stateOf([...someNodes, ...someControllers, sandbox]);
        const placement = placementOf(state);
        for (const workload of state.workloads) {
          const plain = plainVerdicts(workload.controller, state.nodes);
          const eligible = state.nodes.filter((each) => plain.get(each.name).schedulable);
          expect(placement.eligibleNodes(workload)).toEqual(eligible);
          expect(placement.eligibleCount(workload)).toBe(eligible.length);
          expect(new Map(state.nodes.map((each) => [each.name, placement.verdict(workload, each)]))).toEqual(
            plain,
          );

          const cells = nodeGroupsOf(state).map((group) => evaluateGroup(state, workload, group));
          const grouped = cells
            .flat()
            .flatMap((part) => part.nodes().map((each) => [each.name, part.verdict]));
          expect(new Map(grouped)).toEqual(plain);
          expect(cells.flat().reduce((sum, { count }) => sum + count, 0)).toBe(state.nodes.length);
          for (const parts of cells)
            expect(new Set(parts.map(({ verdict }) => JSON.stringify(verdict))).size).toBe(parts.length);
        }
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it('notices a changed node and a changed RuntimeClass', () => {
    const store = new ClusterStore();
    const count = () => placementOf(store.state()).eligibleCount(store.state().workloads[0]);
    store.put(controller('Job', 'j', { runtimeClassName: 'sandbox' }));
    store.put(node('n'));
    expect(count()).toBe(1);
    store.put(node('n', ['a:NoSchedule'], { labels: { zone: 'a' } }));
    expect(count()).toBe(0);
    store.put(sandbox);
    expect(count()).toBe(1);
  });
});

describe('node groups', () => {
  const gpu = (each, taints, fields) => node(each, taints, { labels: { pool: 'gpu' }, ...fields });
  const fleet = [
    gpu('g1', ['gpu:NoSchedule', 'team=ml:NoSchedule']),
    gpu('g2', [
      'team=ml:NoSchedule',
      { key: 'gpu', effect: 'NoSchedule', timeAdded: '2020-01-01T00:00:00Z' },
    ]),
    gpu('g3', ['gpu:NoSchedule', 'team=ml:NoSchedule', 'broken:NoExecute']),
    gpu('g4', ['gpu:NoSchedule', 'team=ml:NoSchedule'], { unschedulable: true }),
    node('stray'),
  ];

  it('fold a pool, whatever the order of its taints, and name the odd nodes out', () => {
    expect(nodeGroupsOf(stateOf(fleet)).map((group) => [group.name, group.nodes.length])).toEqual([
      ['gpu', 2],
      ['gpu · broken:NoExecute', 1],
      ['gpu · cordoned', 1],
      ['untainted', 1],
    ]);
  });

  it('keep their ids as nodes come and go', () => {
    const ids = nodeGroupsOf(stateOf(fleet)).map(({ id }) => id);
    expect(new Set(ids).size).toBe(4);
    expect(nodeGroupsOf(stateOf([fleet[1]]))[0].id).toBe(ids[0]);
  });
});
