import type { clusters as english } from '../en/clusters';

export const clusters: Record<keyof typeof english, string> = {
  cluster_not_found: '没有名为 {name} 的集群。',
  cluster_exists: '已存在名为 {name} 的集群。请换一个名称，或先移除该集群。',
  cluster_is_live: '{name} 是在线集群，不能用快照替换。请换一个名称。',
  cluster_is_snapshot: '{name} 是快照，只能查看。',
  cluster_not_pasted: '{name} 的凭据来自服务器的启动方式，无法在此替换。',
  not_recording:
    '{cause, select, full {数据库磁盘已满} readOnly {数据库处于只读状态} unreachable {数据库没有响应} other {数据库无法写入（原因见服务器日志）}}，目前没有记录任何内容。历史记录、编辑和到期操作都在等待。',
  cluster_not_configured:
    '没有正在运行的服务器持有该集群的凭据。请重新带上它的 --kubeconfig 启动，或移除该集群。',
  cluster_credentials_unreadable: '已保存的凭据是用另一个密钥加密的。请恢复该密钥，或重新粘贴 kubeconfig。',
  cluster_not_ready: '尚未读取 {name}，对它一无所知。',
  cluster_not_fresh: '未能及时读取 {name} 的当前状态。',
  cluster_replaced: '{name} 的地址上现在是另一个集群。在管理员确认之前，写入已停止。',
  cluster_lease_lost: '另一个副本已接管 {name}。',
  cluster_label_invalid: '标签 {key} 无效。集群标签遵循 Kubernetes 标签的规则。',
  cluster_unknown_nodes: '有哪些节点及其污点（{kinds}）。',
  cluster_unknown_pods: '哪些 Pod 运行在何处、还有多少空闲资源，以及变更会驱逐什么（{kinds}）。',
  cluster_unknown_workloads: '部分工作负载，以及它们的 Pod 是否会被替换（{kinds}）。',
  cluster_unknown_budgets: '变更会违反哪些干扰预算（{kinds}）。',
  cluster_unknown_runtime_classes: '运行时类为 Pod 添加的容忍度和选择器（{kinds}）。',
  cluster_unknown_volumes: '带持久卷的 Pod 可以在哪里运行（{kinds}）。',
  cluster_unknown_namespaces:
    '命名空间为 Pod 添加的容忍度和选择器，以及按命名空间选择的 Pod 亲和性（{kinds}）。',
  cluster_unknown_priorities: '新 Pod 是否会抢占其他 Pod（{kinds}）。',
  cluster_unknown_pools: '自动扩缩器能否为 Pod 添加节点（{kinds}）。',
  cluster_unknown_flavors: 'Kueue 为 Pod 添加的容忍度（{kinds}）。',
  nothing_recorded_yet: '{name} 在 {since} 之前没有任何记录。',
  gap_not_running: 'Taintdeck 当时没有监视该集群。',
  gap_watch_expired: '监视落后太多，因此重新读取了集群。',
  gap_kind_unreadable: '当时无法读取 {kind} 对象。此缺口不影响其他类型。',
  cluster_credentials_failed: '无法获取该集群的凭据。管理员可以查看原因。',
  not_watched: '{from} 至 {to} 期间未能监视 {cluster}。这段时间显示的是此前最后看到的状态，可能与实际不符。',
  not_watched_since: '自 {from} 起未能监视 {cluster}。显示的是最后看到的状态，可能与实际不符。',
  kind_not_watched:
    '{from} 至 {to} 期间未能监视 {cluster} 的 {kind} 对象。这段时间显示的这些对象可能与实际不符。',
  kind_not_watched_since: '自 {from} 起未能监视 {cluster} 的 {kind} 对象。显示的这些对象可能与实际不符。',
  gap_no_contact: '集群当时没有响应。',
};
