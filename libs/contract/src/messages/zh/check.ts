import type { check as english } from '../en/check';

export const check: Record<keyof typeof english, string> = {
  manifest_rules_file:
    '{file}:{line}：这是节点池规则而非清单，因此没有生效。若要在没有服务器时按这些规则检查文件，请用 --rules 指定。',
  manifest_no_namespace:
    '{file}:{line}：包括此对象在内，共有 {count, number} 个对象未指定命名空间，因此按 "default" 检查。如果不对，请指定命名空间。',

  check_needs_clusters: '请指定集群名称或集群标签选择器，二者只能选其一。',
  check_selector_empty: '集群选择器为空。请给出要匹配的标签，例如 env=prod。',
  check_matches_no_cluster: '你有权查看的集群都不匹配 {selector}，因此未做任何检查。',
  check_too_large:
    '{file}:{line}：针对集群的一次检查最多接受 {objects, number} 个对象和 {megabytes, number} MB，这些文件超出了上限。请分批检查，并且不要包含集群的转储。',
  check_too_wide:
    '在 {clusters, number} 个集群中检查 {objects, number} 个对象，超出了单次检查总计 {limit, number} 个的上限。请每次少选一些集群。',
  check_not_read: '未在 {cluster} 中做任何检查。{cause}',
  check_stale: '目前无法读取 {cluster}，因此按它在 {observedAt} 的状态检查。{cause}',
  check_kinds_unread: 'Taintdeck 无法读取 {cluster} 中的 {kinds}，因此这些文件引入的问题可能不止所显示的。',
  check_other_kinds_unread: '{cluster} 中的 {kinds} 未知，依赖它们的部分未作判断。',
  check_snapshot: '{cluster} 是 {observedAt} 的快照，此后可能已有变化。',
  check_namespace_hidden:
    '你无权查看 {cluster} 中的命名空间 {namespace}，因此文件中属于它的 {count, number} 个对象未经检查。',
  check_shared_hidden:
    '这些文件修改了整个 {cluster} 共用的 {kind} {name}。它对你无权查看的命名空间有何影响，未经检查。',
  check_affinity_hidden:
    '{kind} {namespace}/{name} 的 Pod 亲和性或反亲和性可能涉及 {cluster} 中你无权查看的命名空间，这些条件未作判断。',
  check_nodes_added:
    '文件中有 {count, number} 个节点（如 {name}）不在 {cluster} 中。检查时假定它们已加入该集群。',
  check_not_judged: '{kind} {namespace}/{name} 在 {cluster} 中未能完全判断。{cause}',
  check_lists_cut: '部分节点列表已截断，完整长度见 schedulableCount 和 fitsNowCount。',
  check_rules_assumed:
    '以下规则只适用于部分集群，因无法排除当前集群而予以应用：{rules}。请用 --cluster-name 和 --cluster-labels 说明这是哪个集群。',
  check_rules_left_out: '以下规则适用于其他集群，未予应用：{rules}。',
  check_no_rules: '--rules 指定的文件中没有任何规则。',

  harm_budget:
    '干扰预算被打破：{healthy, number} 个健康 Pod 中将失去 {evicted, number} 个，而它只允许 {allowed, number} 个。',
  harm_outage: '{lasting, select, yes {} other {在替代 Pod 就绪之前，}}它将没有任何就绪的 Pod。',
  harm_lost: '它有 {count, number} 个 Pod 会被删除且不会被替代。',
  harm_pending: '它有 {count, number} 个 Pod {certain, select, yes {将} other {可能}}保持 Pending。',
  harm_stranded: '它将没有任何可运行的节点。',
  harm_evicted: '它有 {count, number} 个 Pod 会被删除。',
  harm_preempted: '它有 {count, number} 个 Pod 可能因腾出空间而被抢占。',
};
