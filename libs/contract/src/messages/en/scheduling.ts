export const scheduling = {
  key_empty: 'The key is empty.',
  key_many_slashes: 'The key "{key}" has more than one slash. Write name or prefix/name.',
  key_prefix_too_long: 'The prefix of the key "{key}" has {length} characters; the limit is 253.',
  key_prefix_malformed: 'The prefix of the key "{key}" must be a lower-case DNS name, such as example.com.',
  key_name_too_long:
    'The name part of the key "{key}" has {length} characters; the limit is 63, not counting a prefix.',
  key_name_malformed:
    'The name part of the key "{key}" may hold only letters, digits, "-", "_" and ".", and must start and end with a letter or digit.',
  value_too_long: 'The value "{value}" has {length} characters; the limit is 63.',
  value_malformed:
    'The value "{value}" may hold only letters, digits, "-", "_" and ".", and must start and end with a letter or digit.',
  quantity_malformed:
    '"{quantity}" is not a quantity. Write a number with an optional suffix, such as 250m or 2Gi.',
  label_selector_ends_early:
    'The selector "{selector}" ends too early. Examples: pool=gpu, zone in (a,b), !spot.',
  label_selector_unexpected:
    'The selector "{selector}" has an unexpected "{found}". Examples: pool=gpu, zone in (a,b), !spot.',
  label_selector_needs_integer: 'The label {key} can be compared only with a whole number, not "{value}".',
  taint_effect_missing: 'A taint needs an effect: NoSchedule, PreferNoSchedule or NoExecute.',
  taint_effect_unsupported:
    '"{effect}" is not an effect. Use NoSchedule, PreferNoSchedule or NoExecute, with these capitals.',
  taint_repeated:
    'The key {key} appears twice with the effect {effect}. A node holds one taint for each key and effect.',
  taint_spec_malformed:
    '"{spec}" is not a taint. Write key=value:Effect or key:Effect to add one, and key:Effect- or key- to remove it.',
  taint_spec_needs_effect:
    '"{spec}" has no effect. Write key=value:NoSchedule (or PreferNoSchedule, or NoExecute) to add a taint, and key- to remove it.',
  taint_added_and_removed: '{taint} is both added and removed. To change a value, add it with overwrite.',
  taint_exists: 'The node already has {existing}. Use overwrite to replace it with {taint}.',
  toleration_empty_key_needs_exists:
    'A toleration without a key needs the operator Exists, and then matches every key.',
  toleration_exists_with_value: 'The operator Exists takes no value. Remove "{value}", or use Equal.',
  toleration_comparison_off:
    'The operator {operator} needs the TaintTolerationComparisonOperators feature gate, which is set as off for this cluster.',
  toleration_needs_integer:
    'The operator {operator} needs a 64-bit whole number without a plus sign or leading zeros, not "{value}".',
  toleration_operator_unsupported:
    '"{operator}" is not a toleration operator. Use Equal or Exists, with these capitals.',
  toleration_seconds_need_no_execute:
    'tolerationSeconds needs the effect NoExecute; an empty effect is not enough.',
  pod_toleration_cannot_go:
    'A pod cannot lose or change the toleration {toleration}; only its seconds and its place in the list may change.',
  kubectl_not_taint: 'This is not a "kubectl taint nodes" command.',
  kubectl_no_taint: 'The command names no taint. Add one such as key=value:NoSchedule, or key- to remove it.',
  kubectl_name_after_taint: '"{name}" comes after a taint. Node names go first, and a taint needs an effect.',
  kubectl_no_target: 'The command names no node. Give node names, -l with a selector, or --all.',
  kubectl_many_targets: 'Give only one of node names, -l and --all.',
  kubectl_flag_unsupported: '{flag} is not supported here. Use -l, --all, --overwrite and --context.',
  kubectl_flag_needs_value: '{flag} needs a value.',
  kubectl_shell_syntax: '"{found}" needs a shell. Paste one plain command, with its variables filled in.',
  kubectl_one_command: 'Paste one command at a time.',
  kubectl_quote_unclosed: 'A quotation mark is never closed.',
  taint_owner_named: '{name}',
  taint_owner_node_controller: 'The node lifecycle controller',
  taint_owner_cloud_controller: 'The cloud controller manager',
  taint_owner_pool: 'The node pool',
  taint_owner_people: 'Administrators',
  taint_owner_installer: 'The cluster installer',
  taint_advice_controller_owned:
    'A controller sets and clears this taint. Leave it alone: an edit is refused or undone.',
  taint_advice_stuck:
    'Its owner clears this taint. Remove it yourself only once you know that the owner is gone or the node is healthy.',
  taint_advice_pool: 'Change this taint at the node pool, or new nodes will not have the change.',
  taint_advice_care: 'This taint protects system workloads. Check the impact before you change it.',
  taint_advice_free: 'People set this taint, and may change it.',
  taint_advice_condition:
    'This taint mirrors a node condition. Removed, it returns; added to a healthy node, it vanishes. Repair the node instead.',
  taint_advice_uncordon: 'This taint mirrors the cordon. Cordon or uncordon the node instead.',
  taint_advice_out_of_service:
    'This taint force-deletes pods and detaches their volumes. Add it only when the machine is off, or data may be lost.',
  taint_advice_edit_rule: 'A readiness rule sets this taint. Edit the rule instead.',
  taint_advice_control_plane:
    'Without this taint, any pod may run beside the control plane and compete with it.',
  node_edit_karpenter:
    'Karpenter manages this node. An edit here ends with the node; changing the taints of its NodePool replaces the nodes.',
  node_edit_cluster_api:
    'Cluster API manages this node. An edit here ends with the machine, and taints that it propagates as Always are restored.',
  node_edit_aks:
    'AKS refuses changes to pool and system taints made through Kubernetes. Other edits end with the node.',
  node_edit_eks:
    'EKS does not put back a node group taint that is removed here, but new nodes get only the taints of the group.',
  node_edit_lost_with_node:
    'On {platform}, an edit here ends with the node. Only the taints of the pool reach new and replaced nodes.',
  node_edit_registration_only:
    '{platform} applies node-taint only when a node registers, so this edit lasts until the node registers afresh.',
  workload_edit_operator:
    '{name} owns this workload, and its operator will probably undo a direct edit. Change {name} instead.',
  workload_edit_flux_kustomization:
    'The Flux Kustomization {name} undoes a direct edit at its next reconcile. Change it in Git.',
  workload_edit_flux_helm_release:
    'The Flux HelmRelease {name} undoes a direct edit if drift detection is on, and an upgrade may. Change its values in Git.',
  workload_edit_argo_cd:
    'The Argo CD application {name} undoes a direct edit at a sync or self-heal, if Git sets the tolerations. Change it in Git.',
  workload_edit_addon_manager:
    'The add-on manager of the cluster will probably undo a direct edit. Change the configuration of the add-on.',
  workload_edit_helm:
    'Helm installed this workload. A direct edit lasts until an upgrade or rollback touches the tolerations; put it in the values too.',
  mismatch_key: 'The key is {wanted}, but the taint has {actual}. Keys match exactly, also with Exists.',
  mismatch_effect:
    'The toleration covers {wanted}, but the taint is {actual}. One effect never covers another; an empty effect covers all.',
  mismatch_value: 'The toleration has the value "{wanted}", but the taint has "{actual}".',
  mismatch_empty_value:
    'Equal without a value matches only an empty value, but the taint has "{actual}". Use Exists for any value.',
  mismatch_comparison_off:
    '{operator} matches nothing while the TaintTolerationComparisonOperators feature gate is off.',
  mismatch_not_integer:
    '"{wanted}" and "{actual}" must both be 64-bit whole numbers without a plus sign or leading zeros.',
  mismatch_not_greater: 'The value of the taint, {actual}, is not greater than {wanted}.',
  mismatch_not_less: 'The value of the taint, {actual}, is not less than {wanted}.',
  mismatch_operator_unknown: 'The operator "{operator}" is unknown, so it is taken to match nothing.',
  blocked_by_taint: 'No toleration matches {taint}.',
  blocked_by_taint_before_admission:
    'Only a toleration added at admission matches {taint}, and the DaemonSet controller goes by the template.',
  blocked_by_cordon: 'The node is cordoned.',
  blocked_by_node_name: 'nodeName ties the pod to {node}.',
  blocked_by_node_selector: 'The nodeSelector needs the label {label}.',
  blocked_by_node_affinity: 'The node meets no term of the required node affinity: {terms}',
  blocked_by_empty_affinity:
    'Every term of the required node affinity is empty or malformed, so it matches no node.',
  blocked_by_runtime_class: 'The RuntimeClass {runtimeClass} needs the label {label}.',
  blocked_by_runtime_class_conflict:
    'The nodeSelector and the RuntimeClass {runtimeClass} disagree on {key}, so the API server refuses the pod.',
  blocked_by_namespace: 'Admission makes pods of the namespace {namespace} need the label {label}.',
  blocked_by_namespace_conflict:
    'The nodeSelector and the node selector of the namespace {namespace} disagree on {key}, so the API server refuses the pod.',
  blocked_by_injected:
    'Its newest pod was given a nodeSelector that needs the label {label}, although the template has none.',
  blocked_by_toleration_allow_list:
    'The namespace {namespace} does not allow the toleration {toleration}, so the API server refuses the pod.',
  verdict_queued:
    'Kueue adds the tolerations and node labels of one ResourceFlavor when it admits this. The tolerations of every known flavor are counted.',
  verdict_daemon_pod_not_selected:
    'The controller creates a pod for this node, but it stays Pending: admission makes it need the label {label}.',
  verdict_comparison_off:
    'The toleration {toleration} matches nothing, because Gt and Lt are set as off for this cluster.',
  verdict_operator_unknown:
    'The toleration {toleration} has an unknown operator, and is taken to match nothing.',
  verdict_toleration_effect_unknown: 'The toleration {toleration} has an unknown effect.',
  verdict_taint_effect_unknown:
    'The taint {taint} has an unknown effect. This verdict leaves it out, and the cluster may not.',
  verdict_runtime_class_unknown:
    'The RuntimeClass {runtimeClass} is not known here. It may add tolerations and selectors; if it does not exist, pods are refused.',
  verdict_seconds_overflow:
    '{seconds} seconds overflow the clock of the eviction controller, so the delay is not the one written. Leave the seconds out to mean never.',
  verdict_node_name_skips_scheduler:
    'A pod with nodeName set skips the scheduler, so NoSchedule and cordon do not stop it.',
  verdict_static_pod:
    'This mirrors a static pod. Evicting the mirror does not stop it; the kubelet runs it whatever the taints.',
  verdict_daemon_pod_stays:
    'A daemon pod that is already here stays, but is not created again once deleted, as at the next rollout.',
  verdict_daemon_pod_deleted:
    'The DaemonSet controller deletes its pod here: it goes by the template, whatever the pod tolerates.',
  verdict_daemon_pod_pending:
    'The controller creates a pod for this node, but it stays Pending: the RuntimeClass {runtimeClass} needs the label {label}.',
  verdict_daemonset_template_unknown:
    'The DaemonSet is known only from its pods, which do not keep its node affinity. It may select fewer nodes.',
  verdict_other_templates:
    'This owner has {count, plural, one {# more controller} other {# more controllers}}. The verdict covers only the newest.',
} as const;
