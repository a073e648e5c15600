import type { placement as english } from '../en/placement';

export const placement: Record<keyof typeof english, string> = {
  node_unknown: '{cluster} 中没有名为 {name} 的节点。',
  workload_unknown: '{cluster} 的命名空间 {namespace} 中没有名为 {name} 的 {kind}。',
  node_group_unknown: '该节点组已不存在：其节点已离开，或污点已改变。',
  placement_pods_not_in_past:
    '历史记录不包含运行中的 Pod。这里显示的是当时可以在哪里运行，而不是实际在哪里运行。',
  placement_kind_unreadable: '无法读取 {cluster} 中的 {kind} 对象，依赖它们的内容未知。',
  pending_blocked: '它可以使用的每个节点都有它不容忍的污点。',
  pending_blocked_for_now:
    '它可以使用的每个节点都已被封锁，或带有暂时性的污点。请修复节点，而不是添加容忍度。',
  pending_not_selected: '没有节点满足它的节点选择器或亲和性，因此任何容忍度都无济于事。',
  pending_no_nodes: '该集群没有节点。',
  pending_outdated: '它由旧模板创建，而当前模板可以被调度。删除该 Pod 即可让它被替换。',
  pending_not_by_taints:
    '污点和选择器允许它在 {count} 个节点上运行，因此原因在别处：剩余容量、卷、Pod 亲和性、拓扑分布或调度门控。',
  playground_seconds_malformed: '“{seconds}”不是整数秒数。',
  playground_taint_removal: '末尾的短横线表示移除污点，请去掉它。',
  search_cluster_skipped: '集群过多，未能完整搜索 {cluster}。请选择该集群后再搜索。',
};
