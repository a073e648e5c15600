export const clusters = {
  cluster_not_found: 'There is no cluster named {name}.',
  cluster_exists: 'A cluster named {name} exists already. Choose another name, or remove that one first.',
  cluster_duplicate:
    'This cluster is here already, as {name}: its kube-system namespace has the same UID. Replace the credentials of {name}, or remove it first.',
  cluster_credentials_needed: 'Give either a kubeconfig or a cloudIdentity.',
  cluster_credential_rejected:
    '{server} rejects this credential, so it was not stored. It may have expired, or be for another cluster. "taintdeck clusters connect" makes a new one.',
  cluster_credential_anonymous:
    '{server} takes this kubeconfig for an anonymous user, so it was not stored. It needs a token or a client certificate, and an https address.',
  cluster_eks_only: '{field} is only for EKS. Leave it out.',
  kube_cloud_rejected:
    'The API server does not accept this server’s cloud identity. {provider, select, eks {Give its IAM role an access entry in the cluster, and check the cluster’s name} gke {Give it the IAM role roles/container.clusterViewer in the cluster’s project} other {The cluster must use Microsoft Entra ID, in the identity’s tenant}}.',
  kube_cloud_host_not_allowed:
    'This server’s cloud identity may not be sent to {host}. Its operator can allow that by adding {host} to TAINTDECK_CLOUD_IDENTITY_HOSTS. Or use a service account: "taintdeck clusters connect" makes one.',
  kube_cloud_needs_https: 'This server’s cloud identity is sent only over https, and not to {server}.',
  kube_cloud_field_refused:
    '{field} cannot be used with this server’s cloud identity, because its token could then reach someone else. Remove it. The server’s own HTTPS_PROXY still applies.',
  kube_cloud_cluster_name_invalid:
    'Give the name that the cluster has in EKS, such as prod-eu. It is the last part of its ARN.',
  kube_cloud_region_invalid: 'Give the AWS region of the cluster, such as eu-west-1.',
  kube_cloud_role_invalid: 'Give the role as an ARN, such as arn:aws:iam::111122223333:role/taintdeck.',
  kube_cloud_identity_missing:
    '{provider, select, eks {This server has no AWS identity. Give its service account a role, by EKS Pod Identity or IRSA, or set AWS_ROLE_ARN and AWS_WEB_IDENTITY_TOKEN_FILE} gke {This server has no Google identity. On GKE, set GCE_METADATA_HOST=metadata.google.internal. Elsewhere, name a workload identity federation file in GOOGLE_APPLICATION_CREDENTIALS} other {This server has no Microsoft Entra identity. Turn on Workload ID for its pod, or set AZURE_CLIENT_ID, AZURE_TENANT_ID and AZURE_FEDERATED_TOKEN_FILE}}. Then restart it.',
  kube_cloud_token_failed:
    '{provider, select, eks {AWS} gke {Google Cloud} other {Microsoft Entra ID}} gave this server no token: {message}. Check that {provider, select, eks {each role’s trust policy admits the server} gke {the server’s service account is bound to its Google identity} other {the identity has a federated credential for the server’s service account}}.',
  kube_cloud_service_unreachable:
    'The token service at {host} could not be reached ({cause}). Check HTTPS_PROXY and NO_PROXY, and that the proxy allows this host.',
  cluster_is_live: '{name} is a live cluster, so a snapshot cannot replace it. Choose another name.',
  cluster_is_snapshot: '{name} is a snapshot, which is read-only.',
  cluster_not_pasted:
    'The credentials of {name} come from the server’s own configuration or from a Secret that it follows, and cannot be replaced here.',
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
  pool_label_on_no_node:
    'No node of {name} has the label {label}, so it would name no pool. Check its spelling with `kubectl get nodes --show-labels`.',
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
