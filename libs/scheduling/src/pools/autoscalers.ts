import { kept } from '../kept';
import type { ClusterState, ControllerRecord, NodeRecord, Reason, Workload } from '../model';
import { reason } from '../reason';

type Component = NonNullable<ControllerRecord['component']>;

const componentsByWorkloads = new WeakMap<readonly Workload[], ReadonlySet<Component | undefined>>();
const componentsByNodes = new WeakMap<readonly NodeRecord[], ReadonlySet<Component | undefined>>();

export function runsComponent({ workloads }: Pick<ClusterState, 'workloads'>, component: Component): boolean {
  const running = ({ idle, controller }: Workload): Component | undefined =>
    idle || (controller?.kind === 'CronJob' && controller.paused) ? undefined : controller?.component;
  return kept(componentsByWorkloads, workloads, () => new Set(workloads.map(running))).has(component);
}

/** Says so when an autoscaler runs whose pools cannot be seen, so that it may make nodes of any kind. */
export function unseenAutoscaler(state: ClusterState): Reason | null {
  const { nodes, pools } = state;
  const traces = kept(componentsByNodes, nodes, () => new Set(nodes.map(autoscalerOf)));
  const runs = (component: Component): boolean => traces.has(component) || runsComponent(state, component);
  if (runs('karpenter') && !pools.some(({ kind }) => kind === 'NodePool'))
    return reason('autoscaler_pools_unseen', { autoscaler: 'Karpenter' });
  const reports = state.all('ConfigMap').length > 0;
  return (reports || runs('cluster-autoscaler')) && pools.every(({ kind }) => kind === 'NodePool')
    ? reason('autoscaler_pools_unseen', { autoscaler: 'cluster-autoscaler' })
    : null;
}

function autoscalerOf({ labels, taints }: NodeRecord): Component | undefined {
  if (Object.hasOwn(labels, 'karpenter.sh/nodepool')) return 'karpenter';
  return taints.some(({ key }) => key.endsWith('ClusterAutoscaler')) ? 'cluster-autoscaler' : undefined;
}
