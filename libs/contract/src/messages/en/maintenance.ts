export const maintenance = {
  evacuate_needs_closing:
    'To evacuate nodes, each edit must cordon them or add a NoSchedule taint. It cannot remove a taint, change an effect or add NoExecute.',
  consent_needs_evacuate: 'consent goes only with the strategy evacuate.',
  rolling_needs_evacuate: 'A rolling plan never forces a pod out, so its strategy must be evacuate.',
  rolling_needs_one_hold: 'A rolling plan needs either holdSeconds or until.',
  rolling_excludes:
    'A rolling plan makes its own batches and gives each node back, so it cannot have {field}.',
  window_unknown_zone: 'There is no time zone named {timeZone}. Give an IANA name, such as Europe/Berlin.',
  start_in_past: 'startAt must be in the future.',
  start_after_expiry: 'expiresAt must be later than startAt.',
  start_passed: 'This plan was to start at {startAt}, and does not run late. Make a fresh preview.',
  start_dropped:
    'The first request was to start at {startAt}, which has passed. This plan has no start time.',
  start_missed:
    'It was to start at {startAt}, when Taintdeck was not running or could not start it. It does not run late, so nothing was changed.',
  start_refused: 'It could not start, and nothing was changed. {cause}',
  applier_gone: '{name}, who applied it, no longer has access.',
  applier_lacks_right: '{name}, who applied it, no longer has the rights for it.',
  node_held: 'Another plan ({planId}) is working on {node}. Wait for it, skip the node there, or cancel it.',
  node_not_in_plan: 'This plan has no node named {node} in {cluster}.',
  node_not_out: '{node} is not empty yet, so it cannot be released. Skip it to leave it out.',
  consent_unowned: '{namespace}/{pod} has no owner, so nothing will create it again.',
  consent_empty_dir:
    '{namespace}/{pod}{others, plural, =0 { has} one { and # more pod have} other { and # more pods have}} data in an emptyDir, which eviction deletes.',
  consent_do_not_evict:
    '{namespace}/{pod}{others, plural, =0 { asks} one { and # more pod ask} other { and # more pods ask}} not to be evicted ({annotation}).',
  consent_missing: '{cause} Evicting needs consent ({consent}).',
  evacuate_comes_back:
    '{namespace}/{pod}{others, plural, =0 { is} one { and # more pod are} other { and # more pods are}} evicted once, but a replacement tolerates the edit and can come straight back.',
  evacuate_timed_out:
    'The time limit came with {count, plural, one {# pod} other {# pods}} left. The nodes stay closed to new pods: retry, or revert.',
  blockers_hidden:
    'In namespaces that you may not see, {count, plural, one {# eviction needs} other {# evictions need}} consent.',
  rolling_node_down:
    '{node} is not Ready. No batch starts while a node is down, unless allowNodesDown is set.',
  rolling_quorum:
    'Emptying {node} would take the majority of {kind} {namespace}/{name}, so the plan will pause there. Mend its pods first, or give it a disruption budget if it needs fewer.',
  unavoidable_only_pod: 'Its only ready pod is on {node}, so it is down until the replacement is ready.',
  unavoidable_no_other_node:
    'No other node is sure to take its pods, so it can be down for as long as {node} is out.',
  unavoidable_not_replaced: 'Nothing replaces it once it is evicted from {node}.',
  wait_evicting: '{namespace}/{pod} is being evicted.',
  wait_terminating: '{namespace}/{pod} is still terminating.',
  wait_refused: '{namespace}/{pod} cannot be evicted yet. {cause}',
  wait_last_ready:
    '{namespace}/{pod} is the last ready pod of its workload, so it stays until another is ready.',
  wait_evictions_spent: 'The plan has used the {most} evictions that were confirmed.',
  wait_finishing: '{namespace}/{pod} runs to an end and was not in the preview, so it is left to finish.',
  wait_hold: 'It is held for the set time.',
  wait_release: 'It is empty, and waits to be released.',
  wait_reboot: 'It is empty, and waits for a reboot.',
  wait_replacement: '{node} has been deleted, and no Ready node has taken its place.',
  wait_node_ready: '{node} is not Ready.',
  wait_workload: '{kind} {namespace}/{name} has {ready} of {wanted} pods ready.',
  wait_daemon: 'The pod of DaemonSet {namespace}/{name} on {node} is not ready.',
  wait_write: '{node} could not be changed. {cause}',
  wait_harm_grown: 'Taking out {node} would now do more to {kind} {namespace}/{name} than was confirmed.',
  wait_evictions_grown: 'Taking out {node} would evict more than the {most} pods that were confirmed.',
  wait_harm_unknown: 'What taking out {node} would do can no longer be judged in full.',
  wait_cluster: 'It waits for the cluster. {cause}',
  rolling_done_before:
    '{count, plural, one {# node has} other {# nodes have}} been through this request already, and {count, plural, one {is} other {are}} left out.',
  rolling_nothing_left: 'Every node has been through this request already.',
  wait_window_missed: 'Its window opened at {opened} and closed again while Taintdeck was not running.',
  wait_hidden: 'It waits for something that you may not see.',
  paused_by: '{name} paused the plan.',
  paused_waiting: 'It paused, and needs a person. {cause}',
  paused_at_node: 'It paused at {pausedAt}, and needs a person. {cause}',
  wait_quorum:
    '{namespace}/{pod} stays until more pods of its StatefulSet are ready, so that a majority stays up. Give the StatefulSet a disruption budget if it needs fewer.',
  wait_restored:
    'It was restored from a backup, and does not know of the nodes that it took after that. Check its nodes, then resume or cancel it.',
  wait_interrupted:
    'Taintdeck has not worked on it since {since}, so it does not carry on by itself. Check its nodes, then resume or cancel it.',
  retry_needs_approver:
    'This plan was approved with its start time. Only someone who could approve it can run it at another time. Make a fresh preview to ask again.',
  cluster_has_node_out:
    'A plan ({planId}) has {node} out, and could not give it back once {name} is removed. Cancel that plan first. If the cluster does not answer, skip its nodes too.',
  step_not_started: 'The plan could not start.',
  step_opened_by_another: 'Someone else opened it to new pods again.',
  step_opened_before_reboot: 'Someone opened it to new pods again before it had rebooted.',
  step_stays_closed: 'Someone else has closed it to new pods, so it stays closed.',
  step_unconfirmed_stays:
    'The write that closed it got no answer and nothing shows who made the edit, so it stays closed.',
  step_skipped_by: '{name} skipped this node.',
  step_node_removed: 'The node was removed, or an autoscaler is removing it.',
  step_node_replaced: 'Another node has taken its place.',
  step_reopened: 'Someone opened {node} to new pods again before it was empty.',
} as const;
