import { oddNodes } from '../index';
import { node, taint } from '../records.test-kit';
import { findingsIn, now, raised } from './findings.test-kit';

describe('pool-drift', () => {
  const pool = (...lists) =>
    lists.map((taints, index) => node(`n${index}`, taints, { labels: { pool: 'gpu' } }));
  const usual = ['a=x:NoSchedule'];

  it.each([
    [[], { specs: ['a=x:NoSchedule'], overwrite: false }],
    [['a=y:NoSchedule'], { specs: ['a=x:NoSchedule'], overwrite: true }],
    [[...usual, 'a:NoExecute'], { specs: ['a:NoExecute-'], overwrite: false }],
  ])('brings a node with %j back to its pool', (own, edit) => {
    const nodes = pool(usual, usual, own);
    expect(findingsIn(nodes)).toMatchObject([
      { rule: 'pool-drift', keys: ['a'], fix: { taints: { nodes: ['n2'], ...edit } } },
    ]);
    expect(oddNodes(nodes, 'pool')).toEqual(new Set(['n2']));
  });

  it('minds what a cordoned node lacks, but not what it has for its maintenance', () => {
    const cordoned = (...taints) =>
      findingsIn([
        ...pool(usual, usual),
        node('c', taints, { labels: { pool: 'gpu' }, unschedulable: true }),
      ]);
    expect(cordoned(...usual, 'maintenance:NoExecute')).toEqual([]);
    expect(cordoned('a=y:NoSchedule', 'maintenance:NoExecute')).toMatchObject([
      { fix: { taints: { specs: usual, overwrite: true } } },
    ]);
  });

  it('ignores passing taints, a pool without a majority, and nodes without a pool', () => {
    expect(raised(pool(usual, usual, [...usual, 'node.kubernetes.io/disk-pressure:NoSchedule']))).toEqual([]);
    expect(raised(pool(usual, usual, [], []))).toEqual([]);
    expect(raised(node('a', usual), node('b', usual), node('c'))).toEqual([]);
  });
});

describe('stuck-taint', () => {
  const ago = (minutes) => new Date(now.getTime() - minutes * 60_000).toISOString();
  const startup = 'node.cilium.io/agent-not-ready:NoExecute';
  const aged = (minutes, ...taints) => node('n1', taints, { createdAt: ago(minutes) });

  it.each([
    ['the creation of the node', (minutes) => aged(minutes, startup)],
    ['timeAdded', (minutes) => aged(999, { ...taint(startup), timeAdded: ago(minutes) })],
    [
      'the value of the autoscaler',
      (minutes) => aged(999, `ToBeDeletedByClusterAutoscaler=${Date.parse(ago(minutes)) / 1000}:NoSchedule`),
    ],
  ])('is raised after 15 minutes by %s', (_name, nodeAfter) => {
    expect([raised(nodeAfter(15)), raised(nodeAfter(16))]).toEqual([[], ['stuck-taint n1']]);
  });

  it('goes by the setting, and by history where there is one', () => {
    expect(findingsIn([aged(2, startup)], { stuckAfterSeconds: 60 })).toMatchObject([
      { fix: { taints: { specs: [`${startup}-`] } } },
    ]);
    expect(findingsIn([aged(999, startup)], { taintSince: () => ago(1) })).toEqual([]);
  });

  it('counts from when the taint was first seen, where nothing else gives its age', () => {
    const nodes = [aged(999, 'karpenter.sh/disrupted:NoSchedule')];
    expect(
      [15, 16].map((minutes) => findingsIn(nodes, { taintSeenSince: () => ago(minutes) }).length),
    ).toEqual([0, 1]);
  });

  it('guesses no age, minds no soft taint, and offers no edit of what a controller owns', () => {
    expect(
      raised(aged(999, 'karpenter.sh/disrupted:NoSchedule', 'ToBeDeletedByClusterAutoscaler:NoSchedule')),
    ).toEqual([]);
    expect(raised(aged(999, 'DeletionCandidateOfClusterAutoscaler=1700000000:PreferNoSchedule'))).toEqual([]);
    expect(findingsIn([aged(999, 'karpenter.sh/unregistered:NoExecute')])).toMatchObject([{ fix: null }]);
  });
});
