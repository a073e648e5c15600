export const en = {
  title: 'Fleet',
  clusters: 'Clusters',
  clustersNow: 'Clusters, as they are now',
  allLive: 'All live',
  unreachable: '{count, number} unreachable',
  syncing: '{count, number} syncing',
  liveAndSnapshots:
    '{live, plural, =0 {} other {# live, }}{snapshots, plural, one {# snapshot} other {# snapshots}}',
  nodes: 'Nodes',
  inPools: 'in {count, plural, one {# pool} other {# pools}}',
  notCounted: 'without {count, plural, one {# unknown cluster} other {# unknown clusters}}',
  taints: 'Distinct taints',
  evicting: '{count, number} with NoExecute',
  oddNodes: 'Odd nodes',
  unlikeTheirPool: 'tainted unlike their pool',
  attention: 'Needs attention',
  awaitsYou: 'A plan by {name} awaits your approval.',
  odd: '{count, number} of {total, number} nodes {count, plural, one {is} other {are}} tainted unlike the rest.',
  cordoned:
    '{count, number} of {total, plural, one {# node} other {# nodes}} {count, plural, one {is} other {are}} cordoned.',
  nothing: 'Nothing',
  nothingHint: 'No cluster is failing, no node is cordoned, and no error or warning is open.',
} as const;
