import type { NodeRecord, Reason } from '../model';
import { reason } from '../reason';

export interface Platform {
  readonly name: string;
  /** What becomes of a taint edited on the node itself rather than at its pool. */
  readonly directEdit: Reason;
}

/** Provisioners come before the clouds that they run on. */
const platforms: readonly (readonly [name: string, keyPrefixes: readonly string[], code: string])[] = [
  ['Karpenter', ['karpenter.sh/nodepool', 'karpenter.sh/provisioner-name'], 'node_edit_karpenter'],
  ['Cluster API', ['cluster.x-k8s.io/'], 'node_edit_cluster_api'],
  ['AKS', ['kubernetes.azure.com/', 'agentpool'], 'node_edit_aks'],
  ['EKS', ['eks.amazonaws.com/', 'alpha.eksctl.io/'], 'node_edit_eks'],
  ['GKE', ['cloud.google.com/gke-'], 'node_edit_lost_with_node'],
  ['ACK', ['alibabacloud.com/nodepool-id', 'node.alibabacloud.com/nodepool-id'], 'node_edit_lost_with_node'],
  ['TKE', ['tke.cloud.tencent.com/nodepool-id'], 'node_edit_lost_with_node'],
  ['CCE', ['cce.cloud.com/cce-nodepool'], 'node_edit_lost_with_node'],
  ['DOKS', ['doks.digitalocean.com/'], 'node_edit_lost_with_node'],
  ['kOps', ['kops.k8s.io/instancegroup'], 'node_edit_lost_with_node'],
];

const distributions = new Map([
  ['rke2', 'RKE2'],
  ['k3s', 'k3s'],
]);

export function platformOf(node: Pick<NodeRecord, 'labels' | 'markers'>): Platform | undefined {
  const keys = [...Object.keys(node.labels), ...Object.keys(node.markers)];
  for (const [name, prefixes, code] of platforms) {
    if (keys.some((key) => prefixes.some((prefix) => key.startsWith(prefix)))) {
      return { name, directEdit: reason(code, { platform: name }) };
    }
  }
  const name = distributions.get(node.labels['node.kubernetes.io/instance-type'] ?? '');
  return name ? { name, directEdit: reason('node_edit_registration_only', { platform: name }) } : undefined;
}
