import { controller, exists, node } from '@taintdeck/kube/records.test-kit';
import { planned, tainting } from '../drafts.test-kit';
import { replica, web } from '../replicas.test-kit';
import { snippetsFor } from './snippets';

const names = Array.from({ length: 30 }, (_, index) => `n${index}`);
const pool = (labels) => [
  ...names.map((name) => node(name, [], { labels })),
  web(30),
  ...names.map((name) => replica(`on-${name}`, name)),
];
const eks = pool({ 'eks.amazonaws.com/nodegroup': 'general' });

function snippets(records, request, lasting = true) {
  const { state, steps } = planned(records, request);
  return snippetsFor(state, steps, lasting);
}

it('offers no command for part of a pool, or for an edit that does not last', () => {
  expect(snippets(eks, tainting(names.slice(0, 3), 'a:NoExecute'))).toEqual([]);
  expect(snippets(eks, tainting(names.slice(1), 'a:NoSchedule'))).toEqual([]);
  expect(snippets(eks, tainting(names, 'a:NoExecute'), false)).toEqual([]);
});

it('offers none where the nodes of a pool get different taints', () => {
  const requests = [tainting(names.slice(0, 3), 'a:NoExecute'), tainting(names, 'b:NoSchedule')];
  expect(snippets(eks, requests)).toEqual([]);
});

it('says what the command for a whole pool would evict', () => {
  expect(snippets(eks, tainting(names, 'a:NoExecute'))).toMatchObject([
    { title: 'general', evictions: 30, note: { code: 'snippet_evicts', params: { count: 30, nodes: 30 } } },
  ]);
  expect(snippets(eks, tainting(names, 'a:NoSchedule'))).toMatchObject([{ evictions: 0 }]);
});

it('counts every pod where the platform replaces the nodes', () => {
  expect(
    snippets(pool({ 'karpenter.sh/nodepool': 'general' }), tainting(names, 'a:NoSchedule')),
  ).toMatchObject([{ evictions: 30, note: { code: 'snippet_replaces_nodes' } }]);
});

it('keeps the largest int64 within range in a patch', () => {
  const tolerations = [{ ...exists('a'), effect: 'NoExecute', tolerationSeconds: 2 ** 63 }];
  const request = { kind: 'Deployment', name: 'api', add: [exists('b')] };
  const [{ text }] = snippets([controller('Deployment', 'api', { tolerations })], request);
  expect(text).toContain('tolerationSeconds: 9223372036854775807');
});
