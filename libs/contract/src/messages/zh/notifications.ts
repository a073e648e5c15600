import type { notifications as english } from '../en/notifications';

const predictedHarm =
  '{outages, plural, =0 {} other {；预计 # 个工作负载中断}}{pending, plural, =0 {} other {；预计 # 个 Pod 处于 Pending}}{judged, select, part {；影响不完全可知} other {}}';

const person = '{by}{role, select, none {} other {，角色 {role}}}';
const by = `{named, select, certainly {（操作人 ${person}）} probably {（操作人可能是 ${person}）} other {}}`;

export const notifications: Record<keyof typeof english, string> = {
  channel_not_found: '没有此通知渠道。',
  channel_name_taken: '已有名为 {name} 的通知渠道。',
  channel_url_invalid: '地址必须是完整的 http 或 https URL。',
  channel_url_forbidden: '该地址是链路本地地址或云元数据服务地址，已被拒绝。',
  channel_not_signed: 'Slack 渠道没有签名密钥，其地址本身就是凭据。',
  delivery_not_found: '没有此投递记录。',
  delivery_is_test: '测试消息不能重发，请发送新的测试。',
  delivery_not_pending: '只能丢弃仍在等待的消息。',

  delivery_sealed: '地址或签名密钥是用另一个密钥加密保存的，请重新输入。',
  delivery_unreachable: '无法连接接收方（{cause}）。',
  delivery_timed_out: '接收方未及时响应。',
  delivery_redirected: '接收方返回 {status}。不会跟随重定向，请输入最终地址。',
  delivery_refused: '接收方返回 {status}。',
  delivery_throttled: '接收方要求降低发送频率。',
  delivery_gone: '接收方返回 410：不再接收消息。',
  delivery_slack_hook: 'Slack 返回 {error}：Webhook 或其频道已失效，请输入新地址。',
  delivery_slack_denied: 'Slack 返回 {error}：工作区管理员已限制在此发帖。',
  delivery_slack_payload: 'Slack 返回 {error}：无法读取此消息。',

  notice_outside_changes: '{count, number} 项在 Taintdeck 之外进行的变更',
  notice_evictions: '{count, number} 个 Pod 因污点被驱逐',
  notice_plans_awaiting: '{count, number} 个计划等待审批',
  notice_plans_failed: '{count, number} 个计划失败',
  notice_plans_paused: '{count, number} 个计划已暂停，需要人工处理',
  notice_nodes_emptied: '{count, number} 个节点已腾空',
  notice_findings: '{count, number} 项新的检查结果',
  notice_clusters_unreachable: '{count, number} 个集群无法连接',
  notice_clusters_recovered: '{count, number} 个集群已恢复连接',
  notice_test: '来自 Taintdeck 的测试消息',

  notice_taints: `污点已变更${by}：{keys}`,
  notice_tolerations: `容忍度已变更${by}：{keys}`,
  notice_labels: `节点标签已变更${by}：{keys}`,
  notice_selectors: `节点选择器或亲和性已变更${by}：{keys}`,
  notice_drained: '因腾空被驱逐',
  notice_recreated: '节点重建后污点不同：{keys}',
  notice_cordoned: `已封锁${by}`,
  notice_uncordoned: `已解除封锁${by}`,
  notice_added: '添加 {added}',
  notice_removed: '移除 {removed}',
  notice_replaced: '添加 {added}；移除 {removed}',
  notice_reordered: '顺序或重复项已变更',
  notice_evicted: '因 {keys} 被驱逐',
  notice_evicted_from: '原在 {node}',
  notice_plan: '{author} 的计划：{reason}',
  notice_plan_awaiting: `等待审批：{changes}${predictedHarm}`,
  notice_plan_failed: `失败：{changes}${predictedHarm}`,
  notice_plan_overdue: '已于 {expiresAt} 到期，但尚未撤销：{changes}',
  notice_plan_partly: `仅部分应用：{changes}${predictedHarm}`,
  notice_plan_not_started: '未能按预定时间开始：{changes}。{cause}',
  notice_plan_failed_because: '失败：{changes}。{cause}',
  notice_start_refused_elsewhere: '在另一个集群中与其他计划冲突，因此未做任何更改。',
  notice_node_emptied:
    '已腾空，{until, select, released {放行后归还} rebooted {重启后归还} time {{seconds, number} 秒后归还} other {在撤销该计划之前不接收新的 Pod}}',
  notice_finding: '{severity, select, error {错误} warning {警告} other {提示}}：{rule}',
  notice_clusters_not_recording: '{count, number} 个集群已停止记录',
  notice_clusters_recording: '{count, number} 个集群已恢复记录',
  notice_not_recording: '自 {since} 起未记录',
  notice_recording: '已恢复记录；数据库曾自 {since} 起无法写入',
  notice_unreachable: '自 {since} 起无法连接',
  notice_recovered: '已恢复连接；此前自 {since} 起无法连接',
  notice_more: '另有 {count, number} 项',
  notice_open: '在 Taintdeck 中打开',
};
