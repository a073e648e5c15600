import type { placement as english } from '../en/placement';

export const placement: Record<keyof typeof english, string> = {
  node_unknown: '{cluster} 中没有名为 {name} 的节点。',
  workload_unknown: '{cluster} 的命名空间 {namespace} 中没有名为 {name} 的 {kind}。',
  node_group_unknown: '该节点组已不存在：其节点已离开，或污点已改变。',
  placement_pods_not_in_past:
    '历史记录不包含运行中的 Pod。这里显示的是当时可以在哪里运行，而不是实际在哪里运行。',
  placement_kind_unreadable: '无法读取 {cluster} 中的 {kind} 对象，依赖它们的内容未知。',
  playground_seconds_malformed: '“{seconds}”不是整数秒数。',
  playground_taint_removal: '末尾的短横线表示移除污点，请去掉它。',
  search_cluster_skipped: '集群过多，未能完整搜索 {cluster}。请选择该集群后再搜索。',
};
