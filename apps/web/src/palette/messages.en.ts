export const en = {
  search: 'Search',
  placeholder: 'Find a cluster, node, workload, pod or taint key',
  results: 'Results',
  pages: 'Pages',
  types: {
    cluster: 'Clusters',
    workload: 'Workloads',
    node: 'Nodes',
    'taint-key': 'Taint keys',
    pod: 'Pods',
  },
  searching: 'Searching…',
  nothing: 'Nothing found',
  everywhere: 'Search all clusters, not only the picked ones',
  keys: '↑ ↓ to move, Enter to open, Esc to close',
} as const;
