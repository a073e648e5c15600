export const occupancy = {
  admission_plugin_on:
    'The admission plugin {plugin} is taken to be on, {source, select, setting {as set} pods {because live pods show its work} platform {as is usual on {platform}} other {because a namespace is annotated for it}}.',
  autoscaler_pools_unseen:
    '{autoscaler} runs here, but its pools cannot be seen. It may add nodes of a kind that is not shown.',
  unfit_no_device: 'The node lacks the {amount} {resource} that the pod asks for.',
  unfit_node_too_small:
    'Even empty, the node has less than the {amount} of {resource} that the pod requests.',
  unfit_no_room: 'Less than the requested {amount} of {resource} is free.',
  unfit_too_many_pods: 'The node holds as many pods as it may.',
  unfit_host_port: 'Another pod holds the host port {port}.',
  unfit_gated: 'The scheduler does not try the pod until its scheduling gates are removed: {gates}.',
  unfit_pod_affinity:
    'Its pod affinity needs a pod with {selector} in the same {topologyKey}, and there is none.',
  unfit_pod_anti_affinity: 'Its anti-affinity forbids a {topologyKey} that has a pod with {selector}.',
  unfit_repelled: 'The anti-affinity of another pod keeps it out of that {topologyKey}.',
  unfit_spread: 'One more pod there would break its topology spread over {topologyKey} (maxSkew {maxSkew}).',
  unfit_topology_label: 'Its topology spread or pod affinity needs the node label {topologyKey}.',
  unfit_pool_limits: 'It asks for more than the limits of its pools leave.',
  unfit_volume_elsewhere: 'The volume of its claim {claim} can be mounted only where {where}.',
  unfit_no_volume: 'No volume for {claims} is free there, or can be provisioned there.',
  unfit_claim_missing: 'Its claim {claim} does not exist.',
  unfit_claim_unusable: 'Its claim {claim} has lost its volume, or is being deleted.',
  unfit_claim_unbound: 'Its claim {claim} is not bound to a volume, and does not wait for a pod to be.',
  unfit_claim_selected_node: 'The volume of its claim {claim} is being provisioned for {node}.',
  unfit_claim_in_use: 'Another pod uses its ReadWriteOncePod claim {claim}.',
  unfit_volume_missing: 'The volume that its claim {claim} is bound to does not exist.',
  unfit_disk_in_use: 'Another pod on the node uses the disk of its volume {volume}.',
  unfit_attach_limit: 'The node can attach no more volumes of {driver}.',
  unjudged_scheduler: 'Not judged: {scheduler} places its pods, by rules of its own.',
  unjudged_device_claims: 'Not judged: it claims devices through dynamic resource allocation.',
  unjudged_queue: 'Not judged: Kueue adds the tolerations of a ResourceFlavor, and none is known here.',
  unjudged_storage_capacity:
    'Not judged: a volume must be provisioned for it, and the scheduler checks storage capacity for that driver.',
  unjudged_new_claim:
    'Not judged: it needs a claim that has yet to be bound, and its volume could be anywhere.',
  unjudged_kind: 'Not judged in full: it depends on {kind} objects, which are unknown here.',
  unjudged_old_record:
    'Not judged in full: this data was stored without volumes, ports, pod affinity and spread. Read the cluster again.',
  pending_blocked: 'Every node that it may use has a taint that it does not tolerate.',
  pending_blocked_for_now:
    'Every node that it may use is cordoned, or has a taint that should pass. Mend the nodes rather than tolerate that.',
  pending_not_selected: 'No node meets its node selector or affinity, so no toleration can help.',
  pending_no_nodes: 'The cluster has no nodes.',
  pending_outdated:
    'It was made from an earlier template, and the present one can be scheduled. Delete the pod to have it replaced.',
  pending_held_by_taint: 'The only nodes that suit it are closed by {taints}. The others do not: {cause}',
  pending_spread_counts_tainted:
    'Its topology spread over {topologyKey} counts nodes that {taints} closes to it. They stay emptier than the rest, so one more pod elsewhere would exceed maxSkew {maxSkew}.',
  pending_unfit:
    'Taints and selectors allow it on {count, plural, one {# node, which does not take it} other {# nodes, and none takes it}}. {cause}',
  pending_fits_now:
    '{count, plural, one {# node passes} other {# nodes pass}} every filter now. It should be bound at the next try, unless the scheduler is down or is configured differently.',
  pending_unjudged:
    '{count, plural, one {# node passes} other {# nodes pass}} every filter that could be judged, so the cause lies in what could not.',
  pending_no_node_left: 'Taints, cordons and selectors leave it no working node.',
  pending_depends_on_choices: 'Whether each finds a node depends on where the scheduler puts the other pods.',
  pending_preempts: 'It can get a node by preempting pods of lower priority.',
  pending_nominated: 'It has preempted pods on {node}, and waits for them to end.',
  pending_awaits_pool: 'No node that exists takes it. It waits for the autoscaler to add one to {pools}.',
  pending_new_node: 'A new node of {pools} could take it.',
  fix_tolerate: 'Tolerate {taints}, if it belongs on those nodes.',
  fix_return_nodes:
    'Uncordon or repair {count, plural, one {{node}} other {one of # nodes, such as {node}}}.',
  fix_return_tainted_node:
    'Uncordon {node}. It also has {taints}: lift that if it belongs to the work on the node.',
  fix_add_node: 'Add a node like {node}.',
  pending_may_preempt:
    'Depending on where the scheduler puts the other pods, it may have to preempt pods of lower priority.',
  fix_delete_pod: 'Delete the pod. One made from the present template has a node.',
  fix_remove_gates: 'Have the scheduling gates removed: {gates}.',
  fix_spread_honor_taints:
    'Set nodeTaintsPolicy: Honor on its topology spread, so that tainted nodes do not count.',
  fix_spread_anyway: 'Set whenUnsatisfiable: ScheduleAnyway on its topology spread.',
  fix_lower_requests: 'Request at most {requests}.',
  fix_prefer_anti_affinity: 'Make its pod anti-affinity preferred instead of required.',
  fix_prefer_affinity:
    'Start the pod that it must be near, or make its pod affinity preferred instead of required.',
  fix_drop_host_ports: 'Do without its host ports.',
  fix_drop_selector: 'Correct or remove {label} in its nodeSelector.',
  fix_drop_node_affinity: 'Correct or remove its required node affinity: {terms}.',
} as const;
