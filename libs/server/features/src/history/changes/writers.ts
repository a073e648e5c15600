/** With the control planes of EKS, GKE and AKS. */
export const machineUser =
  /^(system:(serviceaccount:|node:|kube-|gke-|apiserver$|(cloud|gcp)-controller-manager$|cluster-autoscaler$)|eks:|arn:aws[\w-]*:sts::\d+:assumed-role\/AWSServiceRoleFor|service-\d+@container-engine-robot\.iam\.gserviceaccount\.com$|(aks|hcp)Service$)/;

/** The field managers of what people edit nodes with: kubectl, terminals, browsers, Lens, Terraform and Ansible. */
const personalTool =
  /^(kubectl|oc$|k9s|headlamp|Mozilla|node-fetch|(free|open)?lens|HashiCorp|terraform|OpenAPI-Generator)/i;

export interface Writer {
  readonly fieldManager: string | null;
  /** Everybody whom an audit event names as having made it, or perhaps made it. */
  readonly users: readonly string[];
}

/** Either sign is enough: a person's change must never pass for a controller's. */
export function mayBePerson({ fieldManager, users }: Writer): boolean {
  return personalTool.test(fieldManager ?? '') || users.some((user) => !machineUser.test(user));
}
