/** How an impact is told, and what became of it. The `lead_` clauses are joined into one sentence. */
export const outcomes = {
  lead_sentence: '{clauses}.',
  lead_down:
    '{count, plural, one {# workload} other {# workloads}} will be down{brief, plural, =0 {} other {{lasting, plural, =0 { briefly} other { ({brief, number} of them briefly)}}}}',
  lead_degraded: '{count, plural, one {# workload} other {# workloads}} will be degraded',
  lead_pending:
    '{count, plural, one {# pod} other {# pods}} {certain, select, yes {will} other {may}} stay Pending',
  lead_unsure: '{count, plural, one {# workload is} other {# workloads are}} not sure to recover',
  lead_never_return: '{count, plural, one {# pod} other {# pods}} will never come back',
  lead_budgets: '{count, plural, one {# disruption budget} other {# disruption budgets}} will break',
  lead_stranded: '{count, plural, one {# workload} other {# workloads}} will have no node to run on',
  lead_deleted: '{count, plural, one {# pod} other {# pods}} will be deleted',
  lead_stuck: 'The drain can never finish.',
  lead_no_outage: 'No workload goes down.',
  lead_moves: '{count, plural, one {# pod moves} other {# pods move}} without harm.',
  lead_harmless: 'No pod is deleted, no workload loses its last node, and no budget breaks.',
  lead_unknown: 'Unknown: no harm was found, but not everything could be judged.',
  lead_incomplete: 'Not everything could be judged, so it may be worse.',
  lead_not_simulated: 'Whether they come back was not judged.',

  story_rollout: 'Its rollout stops the old pods before it starts new ones.',
  story_brief:
    '{count, plural, one {Its only ready pod goes} other {All # of its ready pods go}}, so it is down until a new one is ready.',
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
  impact_not_simulated: 'An earlier release made this preview, and did not simulate the replacements.',
  // Nothing raises this any more, but stored plans hold it.
  impact_beyond_template:
    'Pods of the {kind} {name} tolerate {toleration}, which its template does not. Replacements are judged by the template: if a webhook adds that toleration, they can go to more nodes than shown, and can pass a fence.',

  aftermath_not_yet: 'The workloads have not been looked at yet.',
  aftermath_not_recorded: 'What became of the workloads was not recorded at the time.',
  aftermath_pods_unreadable: 'Pods cannot be read, so what became of the workloads is unknown.',
} as const;
