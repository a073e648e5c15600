export const placement = {
  node_unknown: '{cluster} has no node named {name}.',
  workload_unknown: '{cluster} has no {kind} named {name} in the namespace {namespace}.',
  node_group_unknown: 'That node group is gone: its nodes have left, or their taints have changed.',
  placement_pods_not_in_past:
    'Running pods are not part of the past. This shows what could run where, not what did.',
  placement_kind_unreadable:
    '{kind} objects could not be read in {cluster}, so what depends on them is unknown.',
  pending_blocked: 'Every node that it may use has a taint that it does not tolerate.',
  pending_blocked_for_now:
    'Every node that it may use is cordoned, or has a taint that should pass. Mend the nodes rather than tolerate that.',
  pending_not_selected: 'No node meets its node selector or affinity, so no toleration can help.',
  pending_no_nodes: 'The cluster has no nodes.',
  pending_outdated:
    'It was made from an earlier template, and the present one can be scheduled. Delete the pod to have it replaced.',
  pending_not_by_taints:
    'Taints and selectors allow it on {count, plural, one {# node} other {# nodes}}, so the cause is something else: free capacity, volumes, pod affinity, spread or a scheduling gate.',
  playground_seconds_malformed: '"{seconds}" is not a whole number of seconds.',
  playground_taint_removal: 'A dash at the end removes a taint. Leave it out.',
  search_cluster_skipped:
    'The fleet is too large to search {cluster} in full. Pick that cluster to search it.',
} as const;
