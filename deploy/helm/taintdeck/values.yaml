image:
  # Required. Build the Dockerfile at the root of the repository, and push it to your registry.
  repository: ''
  # The chart's appVersion unless set.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2

# Required. A Secret whose keys become variables: DATABASE_URL and TAINTDECK_SECRET_KEY,
# and any other setting that is secret, such as TAINTDECK_ADMIN_TOKEN.
existingSecret: ''

# False serves with --read-only, and gives the service account no right to write.
editing: false

inCluster:
  # Watch the cluster that Taintdeck runs in. False creates no ClusterRole and, without discovery, mounts no token.
  enabled: true
  name: local

kubeconfigs:
  # A Secret that holds kubeconfig files, and those of its keys to watch. With no keys, all are watched as they come and go.
  existingSecret: ''
  keys: []

discovery:
  # Watch the clusters in Argo CD's and Cluster API's Secrets in these namespaces, such as [argocd].
  # Each gets a Role with which Taintdeck can read every Secret there.
  namespaces: []

settings:
  # The document of `taintdeck apply`, which each replica applies as it starts. Give it with
  # --set-file settings.document=FILE, or write it here. Its `env` references name keys of existingSecret.
  document:
  # Delete what a list of the document lacks.
  prune: false
  # A Secret whose keys the document can refer to as { file: secrets/KEY }.
  # A changed document restarts the pods, but a changed Secret is read only at their next start.
  existingSecret: ''

# Where browsers reach Taintdeck. With an Ingress, its host unless set.
publicUrl: ''

# Further settings, by name.
env: {}
# Further variables, volumes and mounts, as a pod's spec has them.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

serviceAccount:
  # Such as eks.amazonaws.com/role-arn, iam.gke.io/gcp-service-account or azure.workload.identity/client-id.
  annotations: {}

cloudIdentity:
  # The API servers to which the pod's own EKS, GKE or AKS identity may be sent, such as '*.eu-west-1.eks.amazonaws.com'.
  hosts: []
  # On GKE, with Workload Identity Federation: ask its metadata server for Google's tokens.
  gkeMetadataServer: false

service:
  type: ClusterIP
  port: 80

ingress:
  # Also trusts one proxy. Google's load balancer adds two addresses to X-Forwarded-For, so with GKE's own
  # Ingress set env.TAINTDECK_TRUST_PROXY to 2, or all visitors share one allowance of wrong passwords.
  enabled: false
  className: ''
  host: ''
  tlsSecret: ''
  annotations: {}

serviceMonitor:
  # Also opens the metrics port, which needs no token.
  enabled: false
  interval: 30s
  labels: {}

resources:
  requests: { cpu: 250m, memory: 512Mi }
  limits: { memory: 1Gi }

# Microsoft Entra Workload ID needs azure.workload.identity/use: 'true'.
podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
