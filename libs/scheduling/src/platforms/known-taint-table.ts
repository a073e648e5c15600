import type { Reason } from '../model';
import { reason } from '../reason';

export interface KnownTaint {
  readonly owner: Reason;
  /**
   * Whether a person should edit it. `no`: a controller owns it. `stuck`: remove it only once its owner is
   * confirmed gone or healthy. `pool`: change it at the pool. `care`: set by people, but risky.
   */
  readonly edit: 'no' | 'stuck' | 'pool' | 'care' | 'yes';
  readonly advice: Reason;
  /** It comes and goes with the node's condition, and says nothing about what the node is for. */
  readonly transient: boolean;
  /** A new node carries it until some agent is ready. */
  readonly startup: boolean;
}

export interface KnownTaintRow {
  /** A trailing `*` stands for any name. */
  readonly keys: readonly string[];
  /** Null for any effect. */
  readonly effects: readonly string[] | null;
  readonly known: KnownTaint;
}

const noSchedule = ['NoSchedule'];
const prefer = ['PreferNoSchedule'];
const noExecute = ['NoExecute'];
const hard = ['NoSchedule', 'NoExecute'];
const any = null;

const by = (name: string): Reason => reason('taint_owner_named', { name });
const nodeController = reason('taint_owner_node_controller');
const cloudController = reason('taint_owner_cloud_controller');
const pool = reason('taint_owner_pool');
const people = reason('taint_owner_people');
const installer = reason('taint_owner_installer');

const adviceByEdit: Readonly<Record<KnownTaint['edit'], string>> = {
  no: 'taint_advice_controller_owned',
  stuck: 'taint_advice_stuck',
  pool: 'taint_advice_pool',
  care: 'taint_advice_care',
  yes: 'taint_advice_free',
};

function row(
  life: 'lasting' | 'transient' | 'startup',
  keys: string | readonly string[],
  effects: readonly string[] | null,
  owner: Reason,
  edit: KnownTaint['edit'],
  advice = adviceByEdit[edit],
): KnownTaintRow {
  const known = {
    owner,
    edit,
    advice: reason(advice),
    transient: life !== 'lasting',
    startup: life === 'startup',
  };
  return { keys: [keys].flat(), effects, known };
}

const under = (prefix: string, ...names: string[]): string[] => names.map((name) => `${prefix}/${name}`);
const node = (...names: string[]): string[] => under('node.kubernetes.io', ...names);
const conditions = node('memory-pressure', 'disk-pressure', 'pid-pressure', 'network-unavailable');
const awsDrivers = ['ebs', 'efs', 'fsx', 's3'].map((driver) => `${driver}.csi.aws.com/agent-not-ready`);
const autoscalerStartup = ['startup', 'ignore'].map(
  (kind) => `${kind}-taint.cluster-autoscaler.kubernetes.io/*`,
);
const aksRepair = [
  'remediator.kubernetes.azure.com/unschedulable',
  'remediator.aks.microsoft.com/unschedulable',
];
const awsNotices = under(
  'aws-node-termination-handler',
  'spot-itn',
  'scheduled-maintenance',
  'asg-lifecycle-termination',
  'rebalance-recommendation',
);
const tkeAddresses = under('tke.cloud.tencent.com', 'eni-ip-unavailable', 'direct-eni-unavailable');
const accelerators = ['nvidia.com/gpu', 'amd.com/gpu', 'google.com/tpu', 'aws.amazon.com/neuron'];
const controlPlane = under('node-role.kubernetes.io', 'control-plane', 'master');

// prettier-ignore
export const knownTaintTable: readonly KnownTaintRow[] = [
  row('transient', node('not-ready', 'unreachable'), hard, nodeController, 'no', 'taint_advice_condition'),
  row('transient', conditions, noSchedule, nodeController, 'no', 'taint_advice_condition'),
  row('transient', node('unschedulable'), noSchedule, nodeController, 'no', 'taint_advice_uncordon'),
  row('transient', node('out-of-service'), any, people, 'care', 'taint_advice_out_of_service'),
  row('transient', 'node.cloudprovider.kubernetes.io/shutdown', noSchedule, cloudController, 'no'),
  row('transient', 'ToBeDeletedByClusterAutoscaler', noSchedule, by('cluster-autoscaler'), 'stuck'),
  row('transient', 'DeletionCandidateOfClusterAutoscaler', prefer, by('cluster-autoscaler'), 'stuck'),
  row('transient', 'status-taint.cluster-autoscaler.kubernetes.io/*', any, pool, 'stuck'),
  row('transient', under('karpenter.sh', 'disrupted', 'disruption'), noSchedule, by('Karpenter'), 'no'),
  row('transient', 'node.cluster.x-k8s.io/outdated-revision', prefer, by('Cluster API'), 'no'),
  row('transient', 'kops.k8s.io/scheduled-for-update', prefer, by('kOps'), 'stuck'),
  row('transient', aksRepair, noSchedule, by('AKS'), 'no'),
  row('transient', 'cloud.google.com/impending-node-termination', noSchedule, by('GKE'), 'no'),
  row('transient', awsNotices, any, by('aws-node-termination-handler'), 'no'),
  row('transient', tkeAddresses, noSchedule, by('TKE'), 'stuck'),
  row('transient', 'UpdateInProgress', prefer, by('OpenShift machine-config-controller'), 'no'),
  row('transient', 'medik8s.io/drain', noSchedule, by('node-maintenance-operator'), 'no'),
  row('transient', 'weave.works/kured-node-reboot', prefer, by('kured'), 'stuck'),

  row('startup', 'node.cloudprovider.kubernetes.io/uninitialized', noSchedule, cloudController, 'stuck'),
  row('startup', autoscalerStartup, any, pool, 'stuck'),
  row('startup', 'karpenter.sh/unregistered', noExecute, by('Karpenter'), 'no'),
  row('startup', 'node.cluster.x-k8s.io/uninitialized', noSchedule, by('Cluster API'), 'no'),
  row('startup', 'node.cilium.io/agent-not-ready', hard, by('Cilium'), 'stuck'),
  row('startup', 'cni.istio.io/not-ready', noSchedule, by('Istio'), 'stuck'),
  row('startup', awsDrivers, noExecute, by('AWS CSI'), 'stuck'),
  row('startup', 'disk.csi.azure.com/agent-not-ready', any, by('Azure Disk CSI'), 'stuck'),
  row('startup', 'readiness.k8s.io/*', any, by('node-readiness-controller'), 'no', 'taint_advice_edit_rule'),
  row('startup', 'nidhogg.uswitch.com/*', noSchedule, by('nidhogg'), 'no'),
  row('startup', 'tke.cloud.tencent.com/uninitialized', noSchedule, by('TKE'), 'stuck'),

  row('lasting', controlPlane, noSchedule, installer, 'care', 'taint_advice_control_plane'),
  row('lasting', 'node-role.kubernetes.io/etcd', noExecute, by('Rancher'), 'pool'),
  row('lasting', 'node-role.kubernetes.io/infra', hard, pool, 'pool'),
  row('lasting', 'CriticalAddonsOnly', noSchedule, pool, 'pool'),
  row('lasting', 'CriticalAddonsOnly', noExecute, installer, 'care'),
  row('lasting', [...accelerators, 'sku'], noSchedule, pool, 'pool'),
  row('lasting', under('cloud.google.com', 'gke-spot', 'gke-preemptible'), noSchedule, pool, 'pool'),
  row('lasting', ['kubernetes.io/arch', 'components.gke.io/gke-managed-components'], noSchedule, pool, 'pool'),
  row('lasting', ['kubernetes.azure.com/scalesetpriority', 'azure.com/aci'], noSchedule, by('AKS'), 'no'),
  row('lasting', 'sandbox.gke.io/runtime', noSchedule, by('GKE'), 'no'),
  row('lasting', 'eks.amazonaws.com/compute-type', noSchedule, by('EKS'), 'no'),
  row('lasting', 'virtual-kubelet.io/provider', noSchedule, by('Virtual Kubelet'), 'no'),
  row('lasting', 'dedicated', any, people, 'yes'),
];
