import type { clusters as english } from '../en/clusters';

export const clusters: Record<keyof typeof english, string> = {
  cluster_not_found: '没有名为 {name} 的集群。',
  cluster_exists: '已存在名为 {name} 的集群。请换一个名称，或先移除该集群。',
  cluster_duplicate:
    '该集群已经以 {name} 的名称存在：两者 kube-system 命名空间的 UID 相同。请替换 {name} 的凭据，或先将其移除。',
  cluster_credentials_needed: '请提供 kubeconfig 或 cloudIdentity，且只能提供其中之一。',
  cluster_credential_rejected:
    '{server} 拒绝了该凭据，因此没有保存。它可能已过期，或属于另一个集群。“taintdeck clusters connect”可以生成新的凭据。',
  cluster_credential_anonymous:
    '{server} 将该 kubeconfig 视为匿名用户，因此没有保存。它需要令牌或客户端证书，以及 https 地址。',
  cluster_eks_only: '{field} 仅适用于 EKS，请去掉。',
  kube_cloud_rejected:
    'API 服务器不接受本服务器的云身份。{provider, select, eks {请在集群中为其 IAM 角色创建访问条目，并核对集群名称} gke {请在集群所在的项目中授予它 IAM 角色 roles/container.clusterViewer} other {集群必须使用 Microsoft Entra ID，且与该身份属于同一租户}}。',
  kube_cloud_host_not_allowed:
    '不允许将本服务器的云身份发送到 {host}。运维人员可以把 {host} 加入 TAINTDECK_CLOUD_IDENTITY_HOSTS 来允许。也可以改用服务账号：“taintdeck clusters connect”会创建一个。',
  kube_cloud_needs_https: '本服务器的云身份只通过 https 发送，不会发送到 {server}。',
  kube_cloud_field_refused:
    '{field} 不能与本服务器的云身份一起使用，否则令牌可能落入他人之手。请将其删除。服务器自己的 HTTPS_PROXY 仍然有效。',
  kube_cloud_cluster_name_invalid: '请填写集群在 EKS 中的名称，例如 prod-eu，即其 ARN 的最后一段。',
  kube_cloud_region_invalid: '请填写集群所在的 AWS 区域，例如 eu-west-1。',
  kube_cloud_role_invalid: '请以 ARN 形式填写角色，例如 arn:aws:iam::111122223333:role/taintdeck。',
  kube_cloud_identity_missing:
    '{provider, select, eks {本服务器没有 AWS 身份。请通过 EKS Pod Identity 或 IRSA 为其服务账号分配角色，或设置 AWS_ROLE_ARN 和 AWS_WEB_IDENTITY_TOKEN_FILE} gke {本服务器没有 Google 身份。在 GKE 上，请设置 GCE_METADATA_HOST=metadata.google.internal；在其他环境中，请用 GOOGLE_APPLICATION_CREDENTIALS 指定工作负载身份联合配置文件} other {本服务器没有 Microsoft Entra 身份。请为其 Pod 启用 Workload ID，或设置 AZURE_CLIENT_ID、AZURE_TENANT_ID 和 AZURE_FEDERATED_TOKEN_FILE}}，然后重启服务器。',
  kube_cloud_token_failed:
    '{provider, select, eks {AWS} gke {Google Cloud} other {Microsoft Entra ID}} 没有向本服务器颁发令牌：{message}。请确认{provider, select, eks {每个角色的信任策略都允许本服务器} gke {本服务器的服务账号已绑定到其 Google 身份} other {该身份已为本服务器的服务账号配置联合凭据}}。',
  kube_cloud_service_unreachable:
    '无法访问位于 {host} 的令牌服务（{cause}）。请检查 HTTPS_PROXY 和 NO_PROXY，并确认代理允许访问该主机。',
  cluster_is_live: '{name} 是在线集群，不能用快照替换。请换一个名称。',
  cluster_is_snapshot: '{name} 是快照，只能查看。',
  cluster_not_pasted: '{name} 的凭据来自服务器自身的配置或它所跟踪的 Secret，无法在此替换。',
  not_recording:
    '{cause, select, full {数据库磁盘已满} readOnly {数据库处于只读状态} unreachable {数据库没有响应} other {数据库无法写入（原因见服务器日志）}}，目前没有记录任何内容。历史记录、编辑和到期操作都在等待。',
  cluster_not_configured:
    '没有正在运行的服务器持有该集群的凭据。请重新带上它的 --kubeconfig 启动，或移除该集群。',
  cluster_credentials_unreadable: '已保存的凭据是用另一个密钥加密的。请恢复该密钥，或重新粘贴 kubeconfig。',
  cluster_not_ready: '尚未读取 {name}，对它一无所知。',
  cluster_not_fresh: '未能及时读取 {name} 的当前状态。',
  cluster_replaced: '{name} 的地址上现在是另一个集群。在管理员确认之前，写入已停止。',
  cluster_lease_lost: '另一个副本已接管 {name}。',
  pool_label_on_no_node:
    '{name} 中没有节点带有标签 {label}，它无法标识任何节点池。请用 `kubectl get nodes --show-labels` 核对拼写。',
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
