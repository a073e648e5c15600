/** The same text as deploy/audit-policy.yaml, for an installation that has only the bundle. */
export const auditPolicy = `# What Taintdeck needs in order to name the user behind a change. An API server has one policy:
# if yours has one already, put the RequestResponse rules before its own.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
omitManagedFields: true
rules:
  # Only the response holds the resource version that ties a request to a change.
  - level: RequestResponse
    verbs: [create, update, patch, delete, deletecollection]
    resources:
      - group: ''
        resources: [nodes]
  # These write often, and never edit tolerations.
  - level: None
    users:
      - system:serviceaccount:kube-system:deployment-controller
      - system:serviceaccount:kube-system:job-controller
      - system:serviceaccount:kube-system:cronjob-controller
  # Bodies of workloads hold their env values. Taintdeck discards them; leave these two rules out to send nodes only.
  - level: RequestResponse
    verbs: [create, update, patch, delete, deletecollection]
    resources:
      - group: apps
        resources: [deployments, statefulsets, daemonsets, replicasets]
      - group: batch
        resources: [cronjobs]
  - level: RequestResponse
    verbs: [update, patch]
    resources:
      - group: ''
        resources: [pods]
      - group: batch
        resources: [jobs]
`;
