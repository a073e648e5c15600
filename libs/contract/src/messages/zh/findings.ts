import type { findings as english } from '../en/findings';

export const findings: Record<keyof typeof english, string> = {
  finding_unschedulable: '没有节点接纳它。在它选择的节点中，最接近条件的 {count} 个带有它不容忍的 {taints}。',
  finding_unschedulable_consequence: '它的新 Pod 都无法启动。仍在运行的 Pod 一旦消失，就无法得到替代。',
  finding_unschedulable_remedy:
    '如果它应当运行在这些节点上，请容忍 {taints}。否则请放宽其选择器，或移除该污点。',
  finding_unschedulable_device:
    '没有节点接纳它：它不容忍 {taints}。如果集群启用了准入插件 ExtendedResourceToleration，则有 {count} 个节点会接纳它，但这里没有任何迹象表明已启用。',
  finding_unschedulable_control_plane_remedy:
    '这些节点不是为它准备的。请放宽其选择器，或添加它可以使用的节点。',
  finding_unsuited: '它无法在任何节点上运行。{cause}',
  finding_unsuited_consequence: '它的新 Pod 都无法启动。仍在运行的 Pod 一旦消失，就无法得到替代。',
  finding_unsuited_remedy: '请更正它的要求，或添加满足要求的节点。',
  finding_crowded: '它没有任何 Pod 在运行，且目前没有节点能接纳。',
  finding_crowded_remedy: '请腾出空间或添加节点，或者放宽它的要求。',
  finding_awaits_autoscaler: '现有节点都不接纳它。{autoscaler} 可能会添加节点，但无法看到它的节点池。',
  finding_awaits_autoscaler_consequence: '除非其中某个节点池适合它，否则它的新 Pod 会一直处于 Pending 状态。',
  finding_awaits_autoscaler_remedy: '请对照 {autoscaler} 的节点池检查它的选择器和容忍度。',
  finding_pending: '它有 {count} 个 Pod（例如 {pod}）处于 Pending 状态已超过五分钟。',
  finding_pending_consequence: '能够判断的过滤器都没有阻挡它，因此原因在别处。',
  finding_pending_remedy: '请查看哪些过滤器阻挡了各个节点组，以及调度器的消息。',
  finding_stuck_terminating:
    '它有 {count} 个 Pod（例如 {pod}）在不可达的节点 {node} 上一直处于 Terminating 状态。',
  finding_stuck_terminating_consequence:
    '{owner, select, StatefulSet {StatefulSet 要等 Pod 消失后才会替换它，因此该副本已停止，且不会恢复。} other {没有 kubelet 确认它已终止，因此它仍占用着卷，其反亲和性也仍然生效。}}',
  finding_stuck_terminating_remedy:
    '请恢复 {node}。如果该机器已永久关闭，请删除该节点，或为它添加污点 node.kubernetes.io/out-of-service:NoExecute。',
  finding_unavailable: '目前没有节点接纳它。本可接纳它的 {count} 个节点被 {taints} 阻挡。',
  finding_unavailable_consequence: '在其中某个节点恢复服务之前，它的新 Pod 会一直处于 Pending 状态。',
  finding_unavailable_remedy: '请修复这些节点或解除封锁，或者添加节点。不要容忍反映节点状况的污点。',
  finding_loop: '它的 Pod 可能被调度到会驱逐它们的 {count} 个节点上：对 {taint} 只容忍 {seconds} 秒。',
  finding_loop_node_name: 'nodeName 把它的 Pod 指定到带有 {taint} 的节点，而它们不容忍该污点。',
  finding_loop_consequence:
    '那里的每个 Pod 都会{seconds, plural, =0 {立即} other {在 # 秒后}}被删除，替代它的 Pod 又可能落到那里，循环不止。',
  finding_loop_remedy:
    '若要让它留下，请在其他匹配项之前添加不带秒数的 {taint} 容忍度。若要让它避开，请再以 NoSchedule 效果添加同一污点，或改变它的目标节点。',
  finding_shadowed: '容忍度“{earlier}”排在“{later}”之前，缩短了后者本应给予的时间。',
  finding_shadowed_consequence:
    'Kubernetes 以第一个匹配项为准，因此两者都匹配的污点会{seconds, plural, =0 {立即} other {在 # 秒后}}驱逐 Pod。',
  finding_shadowed_remedy: '请把“{later}”移到“{earlier}”之前，除非较短的时间正是本意。',
  finding_suppressed:
    '容忍度“{toleration}”无法匹配真实的污点，却使 Kubernetes 不再为 {keys} 添加默认的 300 秒容忍度。',
  finding_suppressed_consequence: '节点一旦出现该污点，它的 Pod 就会立即被驱逐，即使只是短暂故障。',
  finding_suppressed_remedy: '请用 Exists 操作符容忍 {keys}：真实的污点没有值。',
  finding_wildcard: '容忍度“{toleration}”没有键，因此容忍所有 NoSchedule 污点。',
  finding_wildcard_consequence: '它的 Pod 可能落到被封锁、有故障或专用的节点上，还会立刻回到正在腾空的节点。',
  finding_wildcard_remedy:
    '请改为只容忍它需要的键。如果它必须在节点就绪之前启动（如网络 Operator），可将此项静默。',
  finding_no_return: '它有 {count} 个 Pod（如 {node} 上的）所在节点带有 {taints}，而其模板不容忍该污点。',
  finding_no_return_consequence:
    '这样的 Pod 一旦被删除（例如下次滚动更新时）就不会重建，而滚动更新仍会报告成功。',
  finding_no_return_remedy: '如果这些节点需要它，请在模板中容忍 {taints}。否则请删除那里的 Pod。',
  finding_intruder: '{count} 个 Pod 运行在专用节点（如 {node}）上，却没有针对 {taints} 的容忍度。',
  finding_intruder_consequence:
    'NoSchedule 不会移除已在节点上的 Pod，因此在被删除之前，它会一直占用为他人保留的容量。',
  finding_intruder_remedy: '请重启这些 Pod 使其迁走；如果它们本应在那里，请容忍 {taints}。',
  finding_wildcard_intruder:
    '{count} 个 Pod 运行在专用节点（如 {node}）上，仅仅因为无键的容忍度覆盖了 {taints}。',
  finding_wildcard_intruder_consequence: '它占用了为他人保留的容量，替代它的 Pod 也可能落到那里。',
  finding_wildcard_intruder_remedy: '请把无键的容忍度改为它需要的键；如果它本应在那里，请包含 {taints}。',
  finding_not_pinned: '它容忍 {taints}，但没有任何约束让它留在这些节点上。',
  finding_not_pinned_consequence: '容忍度不会吸引 Pod，因此它的 Pod 也可能落到其他 {count} 个节点上。',
  finding_not_pinned_remedy: '如果它只应运行在那里，请为该节点池添加 nodeSelector 或必需的节点亲和性。',
  finding_unused:
    '容忍度“{toleration}”不匹配此集群中的任何污点。{others, plural, =0 {} other {另有 # 个容忍度也未被使用。}}',
  finding_unused_consequence: '在有节点带上这样的污点之前，它不起作用。',
  finding_unused_remedy: '如果它的节点池已缩容到零或位于其他集群，请保留。否则请移除。',
  finding_near_miss:
    '容忍度“{toleration}”不匹配任何污点。最接近的是 {taint}，其{field, select, key {键的拼写} effect {效果} other {值}}不同。{others, plural, =0 {} other {另有 # 个容忍度也未被使用。}}',
  finding_near_miss_consequence: '匹配是精确且区分大小写的，因此该容忍度对 {taint} 不起作用。',
  finding_near_miss_remedy: '如果它针对的正是 {taint}，请更正。如果它自己的节点池已缩容到零，请保留。',
  finding_drift_missing:
    '它缺少 {missing}，而节点池 {pool} 的 {poolSize} 个节点中有 {usualCount} 个带有该污点。',
  finding_drift_extra: '它带有 {extra}，与节点池 {pool} 的 {poolSize} 个节点中的 {usualCount} 个不同。',
  finding_drift_both:
    '它带有 {extra}，而节点池 {pool} 的 {poolSize} 个节点中有 {usualCount} 个带有 {missing}。',
  finding_drift_consequence: '它接纳的 Pod 与节点池中的其他节点不同。',
  finding_drift_remedy:
    '请让它的污点与其他节点一致。如果那些污点是手动添加的，也请在节点池上设置，否则每个新节点都会缺少它们。',
  finding_overdue_expiry_consequence: '本应是临时的更改仍然有效。',
  finding_overdue_expiry_remedy: '请打开计划 {planId}，其中说明了到期撤销受阻的原因。',
  finding_stuck_startup: '启动污点 {taints} 自 {since} 起一直存在，已超过 {minutes} 分钟。',
  finding_stuck_startup_consequence: '该节点不接纳普通 Pod，闲置的同时仍在产生费用。',
  finding_stuck_startup_remedy:
    '请查明负责清除它的代理为何未在此节点上就绪。只有确认代理健康或已不存在后，才手动移除该污点。',
  finding_stuck_autoscaler: '自动扩缩器的污点 {taints} 自 {since} 起一直存在，已超过 {minutes} 分钟。',
  finding_stuck_autoscaler_consequence: '该节点不再接纳新的 Pod，却也没有被移除。',
  finding_stuck_autoscaler_remedy:
    '请在自动扩缩器的日志中查看腾空是否被干扰预算阻塞。只有在它已放弃该节点时，才移除该污点。',
  finding_forbidden_toleration:
    '它{way, select, wildcard {通过通配} added {通过模板之外的容忍度} other {}}容忍 {taint}，而规则 {rule} 只允许 {namespaces} 容忍该污点。',
  finding_forbidden_toleration_consequence: '它的 Pod 可以调度到该污点所保留的节点上。',
  finding_forbidden_toleration_remedy:
    '{way, select, wildcard {请把无键的容忍度改为它需要的键} added {请查明是什么为它的 Pod 添加了“{tolerations}”，例如 RuntimeClass、准入插件或它的 Operator} other {请移除“{tolerations}”}}，或把 {namespace} 加入规则允许的命名空间。',
  finding_pool_definition:
    '它的定义{stem, select, missing {缺少规则 {rule} 要求的 {taints}} other_value {带有 {found}，而规则 {rule} 要求的是 {taints}} other {带有规则 {rule} 禁止的 {taints}}}。',
  finding_pool_definition_consequence:
    '它创建的{reach, select, all {每个} other {部分}}节点一上线就会违反该规则。',
  finding_pool_definition_remedy:
    '{reach, select, all {请在定义的源头修改污点，或修改规则} other {请拆分节点池，或修改规则，使其选中整个节点池或完全不选}}。',
  finding_rule_missing: '它缺少规则 {rule} 要求的 {taints}。',
  finding_rule_missing_consequence: '本应被该污点挡住的 Pod 可以调度到它上面。',
  finding_rule_other_value: '它带有 {found}，而规则 {rule} 要求的是 {taints}。',
  finding_rule_other_value_consequence: '为 {taints} 编写的容忍度与它不匹配，而为 {found} 编写的却能匹配。',
  finding_rule_forbidden: '它带有规则 {rule} 禁止的 {taints}。',
  finding_rule_forbidden_consequence: '本应在它上面运行的 Pod 会被挡住，除非容忍该污点。',
  finding_rule_add_remedy: '为它添加 {taints}。同时在节点池上设置该污点，否则下一个新节点仍会缺少它。',
  finding_rule_remove_remedy:
    '移除 {taints}。如果该污点由节点池设置，也请在那里移除，否则下一个新节点仍会带有它。',
  finding_not_found: '没有这个问题，它可能已经解决。',
  finding_mute_in_past: '静默的结束时间必须在将来。',
  finding_mute_forbidden: '静默此问题需要一项编辑者授权，且须涵盖 {cluster} 中的 {name} 及相关的污点键。',
  findings_not_ready: '集群 {name} 尚未完成问题检查。',
};
