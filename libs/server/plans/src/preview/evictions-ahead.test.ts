import { evictionsAhead } from './evictions-ahead';

const web = { kind: 'Deployment', namespace: 'shop', name: 'web' };
const evictions = ['n1', 'n1', 'n2'].map((node) => ({ node, namespace: 'shop', workload: web }));
const second = { subject: { kind: 'Node', namespace: null, name: 'n2' } };

it.each([
  ['only those on the nodes still to write', [], [second], 1],
  ['also replacements that were said to be evicted again', [web], [second], 3],
  ['those that a toleration still to write may cause', [], [{ subject: web }], 3],
])('expects %s', (_, reEvicted, outstanding, count) => {
  expect(evictionsAhead({ evictions, reEvicted }, outstanding)).toBe(count);
});
