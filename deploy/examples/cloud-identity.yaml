# Chart values with which Taintdeck signs in to EKS, GKE and AKS as itself. One server can use all three.
# Delete what you do not need. Taintdeck never uses stored keys, profiles, or the role of an EC2 or Azure machine.
#
# Let the identity into each cluster, then run `taintdeck clusters manifest --user USER | kubectl apply -f -`:
#   EKS  aws eks create-access-entry --cluster-name NAME --principal-arn ROLE --username taintdeck
#        USER is taintdeck. For a cluster in another account, add it with --role-arn and a role there that
#        trusts the server's own. With Pod Identity, that role must allow sts:TagSession too.
#   GKE  Grant roles/container.clusterViewer in the cluster's project. USER is the Google service account's address.
#   AKS  The cluster must use Entra ID with Kubernetes RBAC, in the identity's tenant. USER is its object ID.

cloudIdentity:
  # Each is a name, *.DOMAIN or an IP address, on port 443 unless it ends in :PORT.
  hosts: ['*.eu-west-1.eks.amazonaws.com', '*.hcp.westeurope.azmk8s.io', 203.0.113.7]
  # Only when Taintdeck itself runs on GKE.
  gkeMetadataServer: true

# For the cloud that Taintdeck runs on, keep that cloud's lines. EKS Pod Identity needs none.
serviceAccount:
  annotations:
    iam.gke.io/gcp-service-account: taintdeck@PROJECT.iam.gserviceaccount.com
    # eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/taintdeck
    # azure.workload.identity/client-id: CLIENT_ID
# podLabels: { azure.workload.identity/use: 'true' }

# For another cloud, project a service account token that the cloud trusts, and name it.
env:
  AWS_ROLE_ARN: arn:aws:iam::111122223333:role/taintdeck
  AWS_WEB_IDENTITY_TOKEN_FILE: /var/run/secrets/aws/token
  # GKE: GOOGLE_APPLICATION_CREDENTIALS names an external_account file whose credential_source.file is the token.
  # AKS: set AZURE_CLIENT_ID, AZURE_TENANT_ID and AZURE_FEDERATED_TOKEN_FILE.
  # AWS_ENDPOINT_URL_STS and AZURE_AUTHORITY_HOST name a private endpoint or a national cloud.
extraVolumes:
  - name: aws
    projected: { sources: [{ serviceAccountToken: { audience: sts.amazonaws.com, path: token } }] }
extraVolumeMounts: [{ name: aws, mountPath: /var/run/secrets/aws, readOnly: true }]
