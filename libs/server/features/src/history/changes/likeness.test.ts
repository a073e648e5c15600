import { readLikenesses } from './likeness';

it('keeps made-up autoscaling apart from that of real clusters', async () => {
  const clusters = ['added', 'kubeconfig', 'sample'].map((source) => ({ id: source, source }));
  const joined = { kind: 'Node', type: 'node-added', planId: null, earliestAt: null, fieldManager: null };
  const changes = clusters.map(({ id }) => ({ ...joined, id, clusterId: id }));
  const records = changes.map(({ id }) => ({ id, before: [], after: [], details: null, starting: false }));
  const answers = [records, []];
  const likenesses = await readLikenesses({ $queryRaw: async () => answers.shift() }, clusters, changes);
  expect([...likenesses.values()]).toEqual(
    ['autoscaling', 'autoscaling', 'sample-autoscaling'].map((key) => ({ kind: 'autoscaling', key })),
  );
});
