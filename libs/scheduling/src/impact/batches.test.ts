import { assessImpact, atOnce, impactOfBatches, stateOf } from '../index';
import { node } from '../records.test-kit';

it('gives a workload its worst fate and every broken budget, whichever batch loses most pods', () => {
  const state = stateOf([node('n1')]);
  const harmless = assessImpact(state, { nodes: [], workloads: [], strategy: 'direct' });
  const batch = (fate, ready, breaks) => {
    const counts = { evicted: 5 - ready, readyBefore: 5, readyDuring: ready, readyAfter: ready };
    const web = { kind: 'Deployment', namespace: 'shop', name: 'web', fate, breaks, ...counts };
    return { impact: { ...harmless, workloads: [web] }, moves: new Map() };
  };
  const { workloads } = atOnce(
    impactOfBatches(state, state, [batch('no-node', 4, ['web']), batch('not-judged', 3, [])]),
  );
  expect(workloads).toMatchObject([{ fate: 'no-node', readyAfter: 3, breaks: ['web'] }]);
});
