import { parseTaintSpecs } from '@taintdeck/scheduling';
import { nodeIntent } from '../intent/node-intent';
import { firstBehindCanary, phaseOf } from '../plan/phases';
import { inPhases, inWaves } from './waves';

const taints = (...specs) => (specs.length > 0 ? parseTaintSpecs(specs).add : []);
const onNode = (from, to, cordon?) => ({
  clusterId: 'c',
  status: 'pending',
  intent: nodeIntent({ taints: from, unschedulable: false }, { taints: to, cordon, named: [] }),
});
const add = onNode([], taints('k:NoExecute'));
const lift = onNode(taints('k:NoExecute'), []);
const tolerate = { ...add, intent: { type: 'workload', from: [], to: [{ operator: 'Exists' }], named: [] } };
const wavesOf = (steps, waves) => inWaves(steps, waves).map(({ wave }) => wave);

it('writes lifts, then tolerations, then what restricts', () => {
  expect(inPhases([tolerate, add, lift])).toEqual([lift, tolerate, add]);
  expect(phaseOf(onNode(taints('k:NoExecute'), taints('k:NoSchedule')).intent)).toBe('lift');
  expect(phaseOf(onNode(taints('k:NoSchedule'), [], true).intent)).toBe('restrict');
});

it('gives the nodes a canary of their own after a toleration or a lift', () => {
  expect(wavesOf([tolerate, add, add, add], { canary: 1 })).toEqual([0, 1, 2, 2]);
  expect(wavesOf([lift, tolerate, add, add, add], { canary: 2 })).toEqual([0, 1, 2, 2, 3]);
  expect(wavesOf([tolerate, add, add], { canary: 0, size: 2 })).toEqual([0, 0, 1]);
});

it.each([
  ['conflict', 2],
  ['unchanged', 2],
  ['applied', undefined],
])('after a canary that is %s, holds back from position %s', (status, position) => {
  const [canary, ...rest] = inWaves([add, add, add, add], { canary: 1 });
  expect(firstBehindCanary([{ ...canary, status }, ...rest], 1, 1)?.position).toBe(position);
});
