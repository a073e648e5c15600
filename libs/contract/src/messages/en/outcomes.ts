/** How an impact is told, and what became of it. The `lead_` clauses are joined into one sentence. */
export const outcomes = {
  lead_sentence: '{clauses}.',
  lead_down:
    '{count, plural, one {# workload} other {# workloads}} will be down{brief, plural, =0 {} other {{lasting, plural, =0 { briefly} other { ({brief, number} of them briefly)}}}}',
  lead_degraded:
    '{first, select, yes {{count, plural, one {# workload} other {# workloads}}} other {{count, number}}} will be degraded',
  lead_pending:
    '{count, plural, one {# pod} other {# pods}} {certain, select, yes {will} other {may}} stay Pending',
  lead_unsure:
    '{first, select, yes {{count, plural, one {# workload} other {# workloads}}} other {{count, number}}} {count, plural, one {is} other {are}} not sure to recover',
  lead_never_return: '{count, plural, one {# pod} other {# pods}} will never come back',
  lead_budgets: '{count, plural, one {# disruption budget} other {# disruption budgets}} will break',
  lead_stranded: '{count, plural, one {# workload} other {# workloads}} will have no node to run on',
  lead_deleted: '{count, plural, one {# pod} other {# pods}} will be deleted',
  lead_stuck: 'The drain can never finish.',
  lead_no_outage: 'No workload goes down.',
  lead_risks: 'Some pods may be preempted, or evicted again and again.',
  lead_moves: '{count, plural, one {# pod moves} other {# pods move}} without harm.',
  lead_no_harm: 'No harm',
  lead_harmless: 'No pod is deleted, no workload loses its last node, and no budget breaks.',
  lead_unknown: 'Unknown: no harm was found, but not everything could be judged.',
  lead_incomplete: 'Not everything could be judged, so it may be worse.',
  lead_not_simulated: 'Whether they come back was not judged.',

  story_harm:
    '{harm, select, down {Down} briefly_down {Briefly down} degraded {Degraded} over_budget {Over budget} moves {Replaced} leaves {Pods leave} stays {No eviction} other {Not sure}}',
  story_ready: '{steps} ready',
  story_hidden: 'In namespaces that you may not see, {clauses}.',
  story_destinations: 'Replacements can go to {places}.',
  story_more_pools: '{places} and {more, plural, one {# more pool} other {# more pools}}',
  story_unlisted: '{count, number} more, not listed here.',
  story_daemon_set:
    'Loses {now, plural, =0 {{later, plural, one {# node} other {# nodes}} at its next rollout} one {# node now} other {# nodes now}}{now, plural, =0 {} other {{later, plural, =0 {} other { and # at its next rollout}}}}. New pods can start on {left, plural, one {# node} other {# nodes}}.',
  story_rollout: 'Its rollout stops the old pods before it starts new ones.',
  story_brief:
    '{count, plural, one {Its only ready pod goes} other {All # of its ready pods go}}, so it is down until a new one is ready.',
  story_budget: 'It loses more pods at once than its disruption budget {budget} allows.',
  story_pending: '{count, plural, one {# pod stays} other {# pods stay}} Pending.',
  story_may_be_pending:
    '{least, plural, =0 {{most, plural, one {# pod} other {Up to # pods}}} other {{range, select, yes {{least, number} to {most, number} pods} other {{most, plural, one {# pod} other {# pods}}}}}} may stay Pending.',
  story_not_judged:
    'Whether {count, plural, one {its pod comes} other {its # pods come}} back was not judged.',
  story_lost: 'Nothing owns it, so it never comes back.',
  story_job_fails: 'The Job, or an index of it, fails instead of replacing the pod.',
  story_stuck:
    '{count, plural, one {# pod stays} other {# pods stay}} Terminating, because no kubelet confirms the end, and nothing replaces a pod until then.',
  story_held_back:
    '{count, plural, one {# pod is} other {# pods are}} not created again until every lower ordinal is Ready.',
  story_loop: 'Its replacements can land where they are evicted again.',
  story_held: 'It keeps its ready pods only for as long as a budget holds up the drain.',
  story_up_to_owner: 'A replacement would find a node, but the owner decides whether to make one.',
  story_running_timer:
    '{count, plural, one {# pod has} other {# pods have}} an eviction timer running already, and this change does not stop it.',

  fold_subject:
    '{name, select, daemonSets {{count, plural, one {# DaemonSet} other {# DaemonSets}}} other {{count, plural, one {# workload} other {# workloads}}}}',
  fold_text:
    '{name, select, moves {{count, plural, one {# pod moves} other {# pods move}}{places, select, none {} other { to {places}}}.} daemonSets {{count, plural, =0 {No pod goes now, but new ones can run on fewer nodes.} one {# pod goes. It served only its own node, so it needs no other.} other {# pods go. Each served only its own node, so none needs another.}}} other {{count, plural, one {# pod goes and needs} other {# pods go and need}} no replacement.}}',
  pod_when:
    '{how, select, drain {Moved by the drain} node_lost {With its node} running_timer {Its timer is running} other {{seconds, plural, =0 {At once} other {After {duration}}}}}',
  pod_fate:
    '{fate, select, lost {Never comes back: nothing owns it} job_fails {Never comes back: its Job fails} stuck_terminating {Stays Terminating, and is not replaced} no_node {Its replacement has no node} held_back {Its replacement waits for a lower ordinal} may_stay_pending {Its replacement may stay Pending} not_replaced {Needs no replacement} up_to_owner {Its owner decides whether to replace it} replaced {Replaced} mirror {A mirror: the static pod runs on} finished {Had finished} other {Not judged}}',

  section_budgets: 'Disruption budgets broken',
  section_budgets_hint: 'A NoExecute taint ignores budgets. A drain keeps them.',
  section_stranded: 'Workloads left with no node',
  section_displaced: 'Pods elsewhere that may be preempted',
  section_displaced_hint: 'The scheduler may delete these to make room for replacements of higher priority.',
  section_descheduled: 'Pods that the descheduler may evict',
  section_descheduled_hint:
    'The descheduler runs here, and can evict a pod that does not tolerate a NoSchedule taint.',
  section_loops: 'Eviction loops started',
  section_re_evicted: 'Replacements that could be evicted again',
  section_re_evicted_hint: 'NoSchedule on every target before the first NoExecute prevents this.',
  section_waits: 'Budgets that the drain will wait on',
  section_gains: 'Workloads that gain access',
  section_rescued: 'Pods no longer due for eviction',
  section_stuck: 'Disruption budgets hold up this drain',
  section_unknown: 'The impact is not fully known. That does not mean that there is none.',
  section_workloads: 'Workloads',
  section_flows: 'Where the pods go',
  section_room: 'Room in each pool',
  entry_budget:
    'Loses {evicted, number} of {healthy, plural, one {# healthy pod} other {# healthy pods}}; it allows {allowed, number}.',
  entry_stranded: 'Could run on {count, plural, one {# node} other {# nodes}}, and then on none.',
  entry_displaced:
    '{count, plural, one {# pod} other {# pods}} on {nodes}{more, plural, =0 {} other { and # more}}.',
  entry_on_node: 'On {node}.',
  entry_loop:
    'Can land on {nodes, plural, one {# node} other {# nodes}} where {taint} evicts it after {duration}, again and again.',
  entry_re_evicted:
    '{pods, plural, one {# pod} other {# pods}} could land on {nodes, plural, one {# later target} other {# later targets}}.',
  entry_gain: 'May run on {count, plural, one {# more node} other {# more nodes}}.',
  entry_rescued: 'Stays on {node}.',

  pool_none: 'nodes of no pool',
  flow_end:
    '{outcome, select, gone {Never come back} pending {{certain, select, yes {Stay} other {May stay}} Pending} held_up {Held up} removed {Need no replacement} other {Not sure}}',
  room_free: '{sure, select, yes {} other {perhaps }}{amounts} free',
  room_unknown: 'Unknown',
  room_nodes:
    '{changes, select, yes {{before, number} → } other {}}{after, number} of {count, plural, one {# node} other {# nodes}} open',
  room_taints: 'For pods that tolerate {taints}',

  impact_not_simulated: 'An earlier release made this preview, and did not simulate the replacements.',
  // Nothing raises this any more, but stored plans hold it.
  impact_beyond_template:
    'Pods of the {kind} {name} tolerate {toleration}, which its template does not. Replacements are judged by the template: if a webhook adds that toleration, they can go to more nodes than shown, and can pass a fence.',

  aftermath_status:
    '{status, select, pending {{pending, number} still Pending} terminating {Still Terminating} missing {Not replaced} starting {Still starting} not_evicted {Not evicted so far} idle {Wants no pods now} ready {Ready again} other {Unknown}}',
  aftermath_not_yet: 'The workloads have not been looked at yet.',
  aftermath_not_recorded: 'What became of the workloads was not recorded at the time.',
  aftermath_pods_unreadable: 'Pods cannot be read, so what became of the workloads is unknown.',
} as const;
