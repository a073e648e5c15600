export const placement = {
  node_unknown: '{cluster} has no node named {name}.',
  workload_unknown: '{cluster} has no {kind} named {name} in the namespace {namespace}.',
  node_group_unknown: 'That node group is gone: its nodes have left, or their taints have changed.',
  placement_pods_not_in_past:
    'Running pods are not part of the past. This shows what could run where, not what did.',
  placement_kind_unreadable:
    '{kind} objects could not be read in {cluster}, so what depends on them is unknown.',
  playground_seconds_malformed: '"{seconds}" is not a whole number of seconds.',
  playground_taint_removal: 'A dash at the end removes a taint. Leave it out.',
  search_cluster_skipped:
    'The fleet is too large to search {cluster} in full. Pick that cluster to search it.',
} as const;
