import type { admissionPolicy as english } from '../en/admission-policy';

export const admissionPolicy: Record<keyof typeof english, string> = {
  policy_unsupported: '准入策略需要 Kubernetes 1.30 或更高版本，而该集群运行的是 {version}。',
  policy_snapshot: '快照无法显示安装了哪些准入策略。',
  policy_unreadable: 'Taintdeck 无权读取该集群的准入策略。请重新应用其 RBAC 清单，或升级其 Helm Chart。',
  policy_identity_unknown: '策略必须豁免 Taintdeck，但集群没有告知 Taintdeck 以什么名称登录。{cause}',
  policy_part_missing: '缺少 {kind} {name}。请重新应用策略。',
  policy_part_edited:
    '{kind} {name} 已在集群中被手动修改。请用“kubectl replace --force”恢复，因为“kubectl apply”会保留手动添加的字段。',
  policy_part_outdated: '{kind} {name} 与当前的授权、规则和设置不一致。请重新应用策略。',
  policy_modes_differ: '一个绑定只警告，另一个却会拒绝。请重新应用策略。',
  policy_prefix_reserved: '前缀 {prefix} 由 Kubernetes 及其平台保留，不能用于人员名称。',
  policy_exempts_everyone: '{name} 代表所有人，这样策略将不会拒绝任何人。',
  policy_note_own_user: 'Taintdeck 以 {name} 的身份登录。使用同一身份的其他人也可以修改任何节点。',
  policy_note_reserved_name: '{name} 的授权未写入策略，因为此类名称由 Kubernetes 保留。',
  policy_note_nodes_over: '审批规则 {name} 按节点数计算。API 服务器每次只看到一个节点，因此无法执行该上限。',
  policy_note_large: '策略过大，无法直接使用“kubectl apply”。请加上 --server-side，以后每次应用时也要加上。',
  policy_refuses_taint: '没有授权涵盖此节点上的 {taint}。',
  policy_refuses_cordon: '没有授权涵盖对此节点的封锁。',
  policy_refuses_label: '授权或规则依赖标签 {key}，而没有授权涵盖对它的这次修改。',
  policy_refuses_unapproved: '按规则 {name} 需要审批，因此必须在 Taintdeck 中进行。',
  policy_refuses_toleration: '规则 {name} 不允许命名空间 {namespace} 容忍 {taint}。',
  rehearsal_period_invalid: '时间段的开始必须早于结束。',
  rehearsal_no_webhook: '没有审计 Webhook 标明外部变更的作者，因此这些变更的结果未知。',
  rehearsal_gaps: '这段时间的历史有 {count} 处缺口，其中的变更可能缺失。',
  rehearsal_cut: '只评估了最近的 {count, number} 项变更。',
  rehearsal_workloads_unknown: '部分工作负载无法读取，违反规则的可能不止这些。',
};
