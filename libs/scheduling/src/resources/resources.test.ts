import { freeCapacity, parseQuantity, requestsOf, requestsOfWorkload, resourcesOf, stateOf } from '../index';
import { controller, node, pod, refusal, runtimeClass } from '../records.test-kit';

const asks = (cpu, fields = {}) => ({ name: 'c', resources: { requests: { cpu } }, ...fields });
const sidecar = (cpu) => asks(cpu, { restartPolicy: 'Always' });

describe('quantities', () => {
  it.each([
    ['250m', 0.25],
    ['1.5Gi', 1.5 * 2 ** 30],
    ['2k', 2000],
    ['1e3', 1000],
    ['1E', 1e18],
    ['.5', 0.5],
    [3, 3],
    ['1e999', 2 ** 63],
  ])('read %s', (text, amount) => expect(parseQuantity(text)).toBe(amount));

  it.each(['', '1GB', '1 Gi', '1K', 'Mi', '1e'])('refuse "%s"', (text) => {
    expect(refusal(() => parseQuantity(text))).toBe('quantity_malformed');
  });

  it('round up, but not for a floating-point error', () => {
    expect([resourcesOf({ cpu: '1.1' }), resourcesOf({ cpu: '100u', memory: '1500m' })]).toEqual([
      { cpu: 1100 },
      { cpu: 1, memory: 2 },
    ]);
  });
});

describe('a pod requests', () => {
  it.each([
    [
      'containers and sidecars together',
      { containers: [asks(1), asks(2)], initContainers: [sidecar(1), asks(1)] },
      4000,
    ],
    [
      'an init container with the sidecars before it',
      { containers: [asks(1)], initContainers: [sidecar(1), asks(5), sidecar(2)] },
      6000,
    ],
    ['a limit where it gives no request', { containers: [{ resources: { limits: { cpu: 2 } } }] }, 2000],
    [
      'its pod-level request, plus overhead',
      { containers: [asks(1)], resources: { requests: { cpu: 3 } }, overhead: { cpu: '250m' } },
      3250,
    ],
  ])('%s', (_, podSpec, cpu) => expect(requestsOf(podSpec)).toEqual({ cpu }));

  it('the larger amount during a resize, unless that is infeasible', () => {
    const containerStatuses = [asks(2)];
    const conditions = [{ type: 'PodResizePending', reason: 'Infeasible' }];
    expect(requestsOf({ containers: [asks(1)] }, { containerStatuses })).toEqual({ cpu: 2000 });
    expect(requestsOf({ containers: [asks(9)] }, { containerStatuses })).toEqual({ cpu: 9000 });
    expect(requestsOf({ containers: [asks(9)] }, { containerStatuses, conditions })).toEqual({ cpu: 2000 });
  });
});

describe('free capacity', () => {
  const on = (name, fields) => pod(name, { requests: { cpu: 1000 } }, { nodeName: 'n', ...fields });

  it('counts terminating pods but not finished ones', () => {
    const state = stateOf([node('n'), on('a'), on('b', { terminating: true }), on('c', { phase: 'Failed' })]);
    expect(freeCapacity(state, state.nodes[0])).toEqual({ cpu: 2000, pods: 108 });
  });

  it('is unknown when pods cannot be read', () => {
    expect(freeCapacity(stateOf([], undefined, ['Pod']), node('n'))).toBeNull();
  });

  it("is taken by what a workload and its RuntimeClass's overhead need", () => {
    const template = { requests: { cpu: 1000, memory: 0, gpu: 1 }, runtimeClassName: 'vm' };
    const state = stateOf([controller('Job', 'j', template), runtimeClass('vm', { overhead: { cpu: 1 } })]);
    expect(requestsOfWorkload(state, state.workloads[0])).toEqual({ cpu: 1001, memory: 0, gpu: 1 });
  });
});

it("takes a pod's own limit of huge pages for its request, over its containers' total", () => {
  const containers = [{ resources: { limits: { cpu: '1', 'hugepages-2Mi': '2' } } }];
  const resources = { limits: { cpu: '4', 'hugepages-2Mi': '8' } };
  expect(requestsOf({ containers, resources })).toEqual({ cpu: 1000, 'hugepages-2Mi': 8 });
});
