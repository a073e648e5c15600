export const clusters = {
  cluster_not_found: 'There is no cluster named {name}.',
  cluster_exists: 'A cluster named {name} exists already. Choose another name, or remove that one first.',
  cluster_is_live: '{name} is a live cluster, so a snapshot cannot replace it. Choose another name.',
  cluster_is_snapshot: '{name} is a snapshot, which is read-only.',
  cluster_not_pasted:
    'The credentials of {name} come from how the server is started, and cannot be replaced here.',
  not_recording:
    'Nothing is being recorded, because {cause, select, full {the database’s disk is full} readOnly {the database is read-only} unreachable {the database does not answer} other {the database takes no writes; the server’s log says why}}. History, edits and expiries wait.',
  cluster_not_configured:
    'No running server has credentials for this cluster. Start one with its --kubeconfig again, or remove it.',
  cluster_credentials_unreadable:
    'The stored credentials were encrypted with another secret key. Restore that key, or paste the kubeconfig again.',
  cluster_not_ready: '{name} has not been read yet, so nothing is known about it.',
  cluster_not_fresh: 'The present state of {name} could not be read in time.',
  cluster_replaced:
    'Another cluster now answers at the address of {name}. Writes are stopped until an admin confirms it.',
  cluster_lease_lost: 'Another replica has taken over {name}.',
  cluster_label_invalid:
    'The label {key} is not valid. Cluster labels follow the rules for Kubernetes labels.',
  cluster_unknown_nodes: 'Which nodes exist, and their taints ({kinds}).',
  cluster_unknown_pods: 'Which pods run where, how much room is free, and what a change evicts ({kinds}).',
  cluster_unknown_workloads: 'Some workloads, and whether their pods are replaced ({kinds}).',
  cluster_unknown_budgets: 'Which disruption budgets a change breaks ({kinds}).',
  cluster_unknown_runtime_classes:
    'The tolerations and selectors that runtime classes add to pods ({kinds}).',
  cluster_unknown_volumes: 'Where a pod with a persistent volume can run ({kinds}).',
  cluster_unknown_namespaces:
    'The tolerations and selectors that namespaces add to pods, and pod affinity that selects namespaces ({kinds}).',
  cluster_unknown_priorities: 'Whether a new pod would preempt others ({kinds}).',
  cluster_unknown_pools: 'Whether an autoscaler could add a node for a pod ({kinds}).',
  cluster_unknown_flavors: 'The tolerations that Kueue adds to pods ({kinds}).',
  nothing_recorded_yet: 'Nothing is recorded for {name} before {since}.',
  gap_not_running: 'Taintdeck was not watching this cluster.',
  gap_watch_expired: 'The watch fell too far behind, so the cluster was read again.',
  gap_kind_unreadable: '{kind} objects could not be read. Other kinds were not affected by this gap.',
  cluster_credentials_failed: 'The credentials for this cluster could not be obtained. An admin can see why.',
  not_watched:
    '{cluster} was not being watched from {from} to {to}. What is shown of that time is the last that was seen, and may be wrong.',
  not_watched_since:
    '{cluster} has not been watched since {from}. What is shown is the last that was seen, and may be wrong.',
  kind_not_watched:
    'The {kind} objects of {cluster} were not being watched from {from} to {to}. What is shown of them in that time may be wrong.',
  kind_not_watched_since:
    'The {kind} objects of {cluster} have not been watched since {from}. What is shown of them may be wrong.',
  gap_no_contact: 'The cluster did not answer.',
} as const;
