export const plans = {
  read_only: 'This server runs with --read-only, so it changes no cluster.',
  plan_not_found: 'There is no such plan.',
  plan_empty: 'A plan needs taints, tolerations or nodeSelectors to change.',
  plan_edit_empty: 'An edit of nodes needs specs, changeEffects or cordon.',
  plan_needs_one_cluster_choice: 'Give either clusters or clusterSelector.',
  plan_needs_one_node_choice: 'Give exactly one of nodes, selector, pool and all.',
  plan_needs_one_toleration_form: 'Give either add and remove, or set. base goes only with set.',
  toleration_seconds_too_large:
    'A new tolerationSeconds can be at most {most}. Leave it out to tolerate the taint for ever.',
  max_evictions_too_low:
    'This plan evicts {count, plural, one {# pod} other {# pods}}, which is more than the {most} that maxEvictions allows.',
  max_evictions_dropped:
    'The first request allowed {most} evictions, and this preview shows more. This plan may evict only what it shows.',
  snippet_evicts:
    'This changes {nodes, plural, one {the only node} other {all # nodes}} of the pool at once. {count, plural, =0 {It evicts no pod.} one {Run now, it evicts # pod, whatever its disruption budget says.} other {Run now, it evicts # pods, whatever their disruption budgets say.}}',
  snippet_replaces_nodes:
    'This has {nodes, plural, one {the only node} other {all # nodes}} of the pool replaced, which evicts {count, plural, =0 {no pod} one {# pod} other {# pods}}.',
  snippet_evicts_unknown:
    'This changes every node of the pool, whichever nodes the plan chose. How many pods it evicts is not known.',
  plan_effect_same: 'The effect of {key} would change from {effect} to itself.',
  plan_matches_no_cluster: 'No cluster matches {selector}.',
  plan_matches_no_node: 'No node matches {choice}.',
  plan_node_missing: 'There is no node named {name} in the chosen clusters.',
  plan_workload_missing: 'There is no {kind} {namespace}/{name} in the chosen clusters.',
  node_has_taint: '{node} in {cluster} already has {existing}. Use overwrite to replace it with {taint}.',
  plan_no_node_here: 'One of the edits matches no node in {cluster}.',
  plan_workload_not_here: 'This cluster has no {kind} {name}, so it is left out.',
  plan_partly_hidden: 'Part of this plan is outside what you may see.',
  plan_stale: 'The harm has grown since the preview, so the plan has stopped. Make a fresh preview.',
  plan_blocked: 'This plan cannot be applied while it has blockers. Clear them, then make a fresh preview.',
  plan_evicts_midway:
    'Pods would be deleted between two writes, when {taint} is no longer tolerated but still on their nodes. Keep its toleration in this plan, and remove it in a later one.',
  plan_expired:
    'The expiry of this plan has passed, so it would be undone at once. Extend it, or make a fresh preview with a later expiry.',
  plan_reverted: 'This plan has already been undone. To make the change again, make a new plan.',
  revert_needless: 'Another plan has already undone what this one was to revert.',
  credential_cannot_write:
    'Taintdeck’s credential for {cluster} is read-only for {resource}, so the API server will refuse this change. A cluster admin can allow it with the editing RBAC manifest.',
  plan_changed_meanwhile: 'The plan changed while this was being checked. Look at it again, then repeat.',
  plan_action_closed:
    '{action, select, revert {There is nothing to revert: the plan is {status}, and must have written something and stopped.} retry {There is nothing to retry: the plan is {status}, and must have ended with failed or skipped steps.} extend {This plan has no expiry ahead of it.} other {A plan that is {status} does not take {action}.}}',
  plan_cancelled_by: '{name} cancelled the plan.',
  plan_rejected: '{name} rejected the plan.',
  plan_superseded: 'A newer plan has taken its place.',
  plan_window_ended: 'Its expiry came before it had finished.',
  revert_outrun:
    'The plan ran again after this revert was made, so the revert may not cover all of it. Refresh it.',
  expiry_needs_approver:
    'This plan was approved with its expiry. Only someone who could approve it can put that off or cancel it.',
  wave_failed: 'A step failed, so the rollout stopped.',
  wave_undone: 'Something undid a change of the last wave, so the rollout stopped.',
  step_key_changed: 'Someone changed {key} after the preview, so the node is left alone. It now has {now}.',
  step_key_removed: 'Someone removed {key} after the preview, so the node is left alone.',
  step_cordon_changed: 'Someone cordoned or uncordoned the node after the preview, so it is left alone.',
  step_tolerations_changed: 'Someone changed the same tolerations after the preview, so they are left alone.',
  step_target_gone: 'It was deleted after the preview.',
  step_target_recreated: 'It was deleted and created again after the preview, so it is left alone.',
  step_unconfirmed:
    'It is as wanted, but the write got no answer and nothing shows who made the edit, so a revert or an expiry leaves it alone.',
  step_contended: 'Other writers kept changing it, so the write never got its turn. Retry.',
  step_write_altered:
    'The API server took the write but stored something else. An admission webhook probably undid it.',
  step_cluster_removed: 'The cluster has been removed from Taintdeck.',
  step_undone:
    'Something outside Taintdeck undid this soon after{manager, select, unknown {} other { (field manager {manager})}}.',
  dry_run_unanswered: 'The API server did not answer the dry run, so a refusal would show only at apply.',
  dry_run_altered:
    'In a dry run the API server took this write but would have stored something else. An admission webhook probably undoes it.',
  drain_moves_nothing: 'No NoExecute taint is added here, so the drain moves no pod.',
  drain_several_budgets:
    'More than one disruption budget selects the pods of {kind} {name}, so Kubernetes will refuse to evict them and the drain will time out. Leave one budget on them.',
  drain_needs_pods: 'Pods cannot be read, so a drain cannot tell which to move.',
  drain_fence_passed:
    'The replacement of {namespace}/{pod} would pass the NoSchedule fence and come straight back.',
  drain_fence_passed_hidden:
    '{count, plural, one {# pod} other {# pods}} in namespaces that you may not see would pass the NoSchedule fence.',
  drain_timed_out:
    'The drain reached its time limit with {count, plural, one {# pod} other {# pods}} left. NoExecute was not added and the fence stays: retry, or revert.',
  drain_stopped: 'The drain was stopped. NoExecute was not added and the fence stays.',
  expiry_in_past: 'expiresAt must be in the future.',
  expiry_pending:
    'Another plan is due to undo {taint} on {node} at {expiresAt}. Extend that plan ({planId}), or revert it first.',
  expiry_would_harm: 'Undoing the expired plan may evict or strand workloads, so it waits for a person.',
  expiry_overdue:
    'The plan was due to be undone at {expiresAt}, and has not been. Taintdeck keeps trying, and needs a cluster that takes the write and a server without --read-only.',
  expiry_waiting:
    'The plan was due to be undone at {expiresAt}. Undoing it may evict or strand workloads, so its changes stay until somebody applies the expiry.',
  expiry_stopped:
    'The plan was due to be undone at {expiresAt}, but its expiry stopped before it had finished. Revert the plan to undo the rest.',
  revert_keeps_later_edit: '{entry} has been edited since, and that edit is kept.',
  revert_target_gone: 'It has been deleted or created again since, so there is nothing to undo on it.',
  revert_targets_gone:
    'All that was changed has been deleted or created again since, so there is nothing to undo.',
  revert_pods_stay_deleted:
    '{count, plural, one {# pod was} other {# pods were}} deleted. A revert brings none back, and moves no replacement.',
  revert_pod_lost: 'Nothing will create {namespace}/{pod} again.',
  undo_change_not_found: 'There is no such change.',
  change_cannot_be_undone: 'A change of the type {type} cannot be undone.',
  approval_required: 'This plan needs the approval of a second person.',
  approval_rule_met: 'The approval rule “{name}” applies.',
  approval_lapsed: 'The impact grew after it was approved, so that approval has lapsed.',
  approval_outgrown:
    'The approval rules or the cluster’s labels have changed since {name} approved this plan, and {name} could not approve it now, so that approval has lapsed.',
  approval_rule_exists:
    'There is already an approval rule named “{name}”. Choose another name, or edit that rule.',
  approval_of_own_plan:
    'Nobody approves their own plan, whether they wrote or refreshed its request, nor through their own token.',
  approval_rule_not_found: 'There is no such approval rule.',
} as const;
