import type { scheduling as english } from '../en/scheduling';

export const scheduling: Record<keyof typeof english, string> = {
  key_empty: '键不能为空。',
  key_many_slashes: '键“{key}”含有多个斜杠。请写成 name 或 prefix/name。',
  key_prefix_too_long: '键“{key}”的前缀有 {length} 个字符，上限为 253。',
  key_prefix_malformed: '键“{key}”的前缀必须是小写的 DNS 子域名，例如 example.com。',
  key_name_too_long: '键“{key}”的名称部分有 {length} 个字符，上限为 63（不含前缀）。',
  key_name_malformed: '键“{key}”的名称部分只能包含字母、数字、“-”、“_”和“.”，且必须以字母或数字开头和结尾。',
  value_too_long: '值“{value}”有 {length} 个字符，上限为 63。',
  value_malformed: '值“{value}”只能包含字母、数字、“-”、“_”和“.”，且必须以字母或数字开头和结尾。',
  quantity_malformed: '“{quantity}”不是有效的数量。请写成数字加可选后缀，例如 250m 或 2Gi。',
  label_selector_ends_early: '选择器“{selector}”不完整。示例：pool=gpu、zone in (a,b)、!spot。',
  label_selector_unexpected:
    '选择器“{selector}”中出现意外的“{found}”。示例：pool=gpu、zone in (a,b)、!spot。',
  label_selector_needs_integer: '标签 {key} 只能与整数比较，不能与“{value}”比较。',
  taint_effect_missing: '污点必须有效果：NoSchedule、PreferNoSchedule 或 NoExecute。',
  taint_effect_unsupported:
    '“{effect}”不是有效的效果。请使用 NoSchedule、PreferNoSchedule 或 NoExecute（区分大小写）。',
  taint_repeated: '键 {key} 与效果 {effect} 重复出现。节点上每个键与效果的组合只能有一个污点。',
  taint_spec_malformed:
    '“{spec}”不是有效的污点。添加请写 key=value:Effect 或 key:Effect，移除请写 key:Effect- 或 key-。',
  taint_spec_needs_effect:
    '“{spec}”缺少效果。添加请写 key=value:NoSchedule（或 PreferNoSchedule、NoExecute），移除请写 key-。',
  taint_added_and_removed: '{taint} 同时被添加和移除。如需修改值，请在添加时使用覆盖。',
  taint_exists: '节点已有 {existing}。如需替换为 {taint}，请使用覆盖。',
  toleration_empty_key_needs_exists: '没有键的容忍度必须使用 Exists 操作符，此时它匹配所有键。',
  toleration_exists_with_value: 'Exists 操作符不能带值。请删除“{value}”，或改用 Equal。',
  toleration_comparison_off:
    '{operator} 操作符需要 TaintTolerationComparisonOperators 特性门控，而此集群的设置为关闭。',
  toleration_needs_integer: '{operator} 操作符需要不带加号和前导零的 64 位整数，而不是“{value}”。',
  toleration_operator_unsupported:
    '“{operator}”不是有效的容忍度操作符。请使用 Equal 或 Exists（区分大小写）。',
  toleration_seconds_need_no_execute: '设置 tolerationSeconds 时效果必须是 NoExecute，不能留空。',
  pod_toleration_cannot_go: '不能移除或修改 Pod 的容忍度 {toleration}，只能更改其秒数和在列表中的位置。',
  kubectl_not_taint: '这不是“kubectl taint nodes”命令。',
  kubectl_no_taint: '命令中没有污点。请添加 key=value:NoSchedule 之类的污点，或用 key- 移除。',
  kubectl_name_after_taint: '“{name}”出现在污点之后。节点名称必须写在前面，且污点必须带效果。',
  kubectl_no_target: '命令中没有节点。请给出节点名称、-l 加选择器，或 --all。',
  kubectl_many_targets: '节点名称、-l 和 --all 只能三选一。',
  kubectl_flag_unsupported: '此处不支持 {flag}。可用的有 -l、--all、--overwrite 和 --context。',
  kubectl_flag_needs_value: '{flag} 需要一个值。',
  kubectl_shell_syntax: '“{found}”需要由 Shell 处理。请粘贴一条已填好变量的普通命令。',
  kubectl_one_command: '每次只能粘贴一条命令。',
  kubectl_quote_unclosed: '引号没有闭合。',
  taint_owner_named: '{name}',
  taint_owner_node_controller: '节点生命周期控制器',
  taint_owner_cloud_controller: '云控制器管理器',
  taint_owner_pool: '节点池',
  taint_owner_people: '管理员',
  taint_owner_installer: '集群安装程序',
  taint_advice_controller_owned: '此污点由控制器设置和清除。请勿修改：改动会被拒绝或撤销。',
  taint_advice_stuck: '此污点应由其所有者清除。只有确认所有者已不存在或节点健康后，才可手动移除。',
  taint_advice_pool: '请在节点池上修改此污点，否则新节点不会带上该改动。',
  taint_advice_care: '此污点用于保护系统工作负载。修改前请检查影响。',
  taint_advice_free: '此污点由人工设置，可以修改。',
  taint_advice_condition: '此污点反映节点状况。移除后会恢复，添加到健康节点后会消失。请修复节点本身。',
  taint_advice_uncordon: '此污点反映封锁状态。请改为封锁节点或解除封锁。',
  taint_advice_out_of_service:
    '此污点会强制删除 Pod 并卸载其卷。只有在机器已关机时才可添加，否则可能丢失数据。',
  taint_advice_edit_rule: '此污点由就绪规则设置。请改为修改该规则。',
  taint_advice_control_plane: '没有此污点，任何 Pod 都可能运行在控制平面节点上并与其争用资源。',
  node_edit_karpenter: '此节点由 Karpenter 管理。此处的修改会随节点消失；修改其 NodePool 的污点会替换节点。',
  node_edit_cluster_api:
    '此节点由 Cluster API 管理。此处的修改会随机器消失，以 Always 方式传播的污点会被恢复。',
  node_edit_aks: 'AKS 会拒绝通过 Kubernetes 修改节点池污点和系统污点。其他修改会随节点消失。',
  node_edit_eks: 'EKS 不会恢复在此移除的节点组污点，但新节点只会带有节点组的污点。',
  node_edit_lost_with_node:
    '在 {platform} 上，此处的修改会随节点消失。只有节点池的污点会应用到新节点和替换后的节点。',
  node_edit_registration_only:
    '{platform} 只在节点注册时应用 node-taint，因此该修改会保留到节点重新注册为止。',
  workload_edit_operator: '此工作负载属于 {name}，其 Operator 很可能会撤销直接修改。请改为修改 {name}。',
  workload_edit_flux_kustomization: 'Flux Kustomization {name} 会在下次调谐时撤销直接修改。请在 Git 中修改。',
  workload_edit_flux_helm_release:
    '如果启用了漂移检测，Flux HelmRelease {name} 会撤销直接修改，升级时也可能撤销。请在 Git 中修改其 values。',
  workload_edit_argo_cd:
    '如果 Git 中设置了容忍度，Argo CD 应用 {name} 会在同步或自愈时撤销直接修改。请在 Git 中修改。',
  workload_edit_addon_manager: '集群的插件管理器很可能会撤销直接修改。请修改插件的配置。',
  workload_edit_helm: '此工作负载由 Helm 安装。直接修改会保留到升级或回滚改动容忍度为止；请同时写入 values。',
  mismatch_key: '容忍度的键是 {wanted}，而污点的键是 {actual}。即使使用 Exists，键也必须完全一致。',
  mismatch_effect: '容忍度针对 {wanted}，而污点是 {actual}。一种效果不能涵盖另一种；效果留空则涵盖全部。',
  mismatch_value: '容忍度的值是“{wanted}”，而污点的值是“{actual}”。',
  mismatch_empty_value: '不带值的 Equal 只匹配空值，而污点的值是“{actual}”。要匹配任意值请使用 Exists。',
  mismatch_comparison_off: 'TaintTolerationComparisonOperators 特性门控关闭时，{operator} 不匹配任何污点。',
  mismatch_not_integer: '“{wanted}”和“{actual}”都必须是不带加号和前导零的 64 位整数。',
  mismatch_not_greater: '污点的值 {actual} 不大于 {wanted}。',
  mismatch_not_less: '污点的值 {actual} 不小于 {wanted}。',
  mismatch_operator_unknown: '操作符“{operator}”未知，因此视为不匹配任何污点。',
  blocked_by_taint: '没有容忍度匹配 {taint}。',
  blocked_by_taint_before_admission: '只有准入阶段添加的容忍度匹配 {taint}，而 DaemonSet 控制器只依据模板。',
  blocked_by_cordon: '节点已被封锁。',
  blocked_by_node_name: 'nodeName 将 Pod 固定在 {node} 上。',
  blocked_by_node_selector: 'nodeSelector 要求标签 {label}。',
  blocked_by_node_affinity: '节点不满足必需的节点亲和性中的任何条件：{terms}',
  blocked_by_empty_affinity: '必需的节点亲和性的所有条件均为空或格式错误，因此不匹配任何节点。',
  blocked_by_runtime_class: 'RuntimeClass {runtimeClass} 要求标签 {label}。',
  blocked_by_runtime_class_conflict:
    'nodeSelector 与 RuntimeClass {runtimeClass} 对 {key} 的要求冲突，API 服务器会拒绝该 Pod。',
  blocked_by_namespace: '准入控制使命名空间 {namespace} 中的 Pod 要求标签 {label}。',
  blocked_by_namespace_conflict:
    'nodeSelector 与命名空间 {namespace} 的节点选择器对 {key} 的要求冲突，API 服务器会拒绝该 Pod。',
  blocked_by_injected: '它最新的 Pod 被添加了要求标签 {label} 的 nodeSelector，尽管模板中没有。',
  blocked_by_toleration_allow_list:
    '命名空间 {namespace} 不允许容忍度 {toleration}，API 服务器会拒绝该 Pod。',
  verdict_queued:
    'Kueue 在准入时会添加某个 ResourceFlavor 的容忍度和节点标签。这里计入了所有已知 ResourceFlavor 的容忍度。',
  verdict_daemon_pod_not_selected:
    '控制器会为此节点创建 Pod，但它会一直处于 Pending 状态：准入控制使它要求标签 {label}。',
  verdict_comparison_off: '容忍度 {toleration} 不匹配任何污点，因为此集群的 Gt 和 Lt 设置为关闭。',
  verdict_operator_unknown: '容忍度 {toleration} 的操作符未知，视为不匹配任何污点。',
  verdict_toleration_effect_unknown: '容忍度 {toleration} 的效果未知。',
  verdict_taint_effect_unknown: '污点 {taint} 的效果未知。此结论未考虑它，但集群可能会考虑。',
  verdict_runtime_class_unknown:
    'RuntimeClass {runtimeClass} 未知。它可能会添加容忍度和选择器；如果它不存在，Pod 会被拒绝。',
  verdict_seconds_overflow:
    '{seconds} 秒会使驱逐控制器的时钟溢出，实际延迟与所写的不同。若要永不驱逐，请省略秒数。',
  verdict_node_name_skips_scheduler: '设置了 nodeName 的 Pod 会跳过调度器，因此 NoSchedule 和封锁对它无效。',
  verdict_static_pod: '这是静态 Pod 的镜像。驱逐镜像 Pod 不会停止它；无论有何污点，kubelet 都会运行它。',
  verdict_daemon_pod_stays: '已在此节点上的守护 Pod 会保留，但一旦被删除（例如下次滚动更新时）就不会重建。',
  verdict_daemon_pod_deleted: 'DaemonSet 控制器会删除此节点上的 Pod：它只依据模板，与 Pod 自身的容忍度无关。',
  verdict_daemon_pod_pending:
    '控制器会为此节点创建 Pod，但它会一直处于 Pending 状态：RuntimeClass {runtimeClass} 要求标签 {label}。',
  verdict_daemonset_template_unknown:
    '此 DaemonSet 仅能从其 Pod 得知，而 Pod 不保留其节点亲和性。它实际选择的节点可能更少。',
  verdict_other_templates: '此属主还有 {count} 个其他控制器。该结论只涵盖最新的一个。',
};
