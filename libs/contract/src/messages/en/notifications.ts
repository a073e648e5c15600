const predictedHarm = '{lead, select, none {} other {. Predicted: {lead}}}';

const person = '{by}{role, select, none {} other { ({role})}}';
const by = `{named, select, certainly { by ${person}} probably {, probably by ${person}} other {}}`;

export const notifications = {
  channel_not_found: 'There is no such notification channel.',
  channel_name_taken: 'There is already a notification channel named {name}.',
  channel_url_invalid: 'The address must be a whole http or https URL.',
  channel_url_forbidden: 'The address is link-local or that of a cloud metadata service, which is refused.',
  channel_not_signed: 'Slack channels have no signing secret. Their address is the credential.',
  delivery_not_found: 'There is no such delivery.',
  delivery_is_test: 'A test is not sent again. Send a new one.',
  delivery_not_pending: 'Only a message that is still waiting can be discarded.',

  delivery_sealed: 'The address or secret was stored under another secret key. Enter it again.',
  delivery_unreachable: 'The receiver cannot be reached ({cause}).',
  delivery_timed_out: 'The receiver did not answer in time.',
  delivery_redirected: 'The receiver answered {status}. Redirects are not followed: enter the final address.',
  delivery_refused: 'The receiver answered {status}.',
  delivery_throttled: 'The receiver asked for fewer messages.',
  delivery_gone: 'The receiver answered 410: it wants no more messages.',
  delivery_slack_hook: 'Slack answered {error}: the webhook or its channel is gone. Enter a new address.',
  delivery_slack_denied: 'Slack answered {error}: a workspace admin has restricted posting there.',
  delivery_slack_payload: 'Slack answered {error}: it cannot read this message.',

  notice_outside_changes: '{count, plural, one {# change} other {# changes}} made outside Taintdeck',
  notice_evictions: '{count, plural, one {# pod} other {# pods}} evicted by taints',
  notice_plans_awaiting: '{count, plural, one {A plan awaits} other {# plans await}} approval',
  notice_plans_failed: '{count, plural, one {A plan} other {# plans}} failed',
  notice_plans_paused:
    '{count, plural, one {A plan has paused and needs} other {# plans have paused and need}} a person',
  notice_nodes_emptied: '{count, plural, one {A node is} other {# nodes are}} empty',
  notice_findings: '{count, plural, one {# new finding} other {# new findings}}',
  notice_clusters_unreachable: '{count, plural, one {A cluster is} other {# clusters are}} unreachable',
  notice_clusters_recovered: '{count, plural, one {A cluster is} other {# clusters are}} reachable again',
  notice_test: 'A test message from Taintdeck',

  notice_taints: `Taints changed${by}: {keys}`,
  notice_tolerations: `Tolerations changed${by}: {keys}`,
  notice_labels: `Node labels changed${by}: {keys}`,
  notice_selectors: `Node selector or affinity changed${by}: {keys}`,
  notice_drained: 'Evicted by a drain',
  notice_recreated: 'Nodes came back with other taints: {keys}',
  notice_cordoned: `Cordoned${by}`,
  notice_uncordoned: `Uncordoned${by}`,
  notice_added: 'added {added}',
  notice_removed: 'removed {removed}',
  notice_replaced: 'added {added}; removed {removed}',
  notice_reordered: 'order or repeats changed',
  notice_evicted: 'Evicted by {keys}',
  notice_evicted_from: 'from {node}',
  notice_plan: 'Plan by {author}: {reason}',
  notice_plan_awaiting: `awaits approval: {changes}${predictedHarm}`,
  notice_plan_failed: `failed: {changes}${predictedHarm}`,
  notice_plan_overdue: 'expired at {expiresAt}, and has not been undone: {changes}',
  notice_plan_partly: `was applied only in part: {changes}${predictedHarm}`,
  notice_plan_not_started: 'did not start at its scheduled time: {changes}. {cause}',
  notice_plan_failed_because: 'failed: {changes}. {cause}',
  notice_start_refused_elsewhere: 'Another plan is in its way in another cluster, so nothing was changed.',
  notice_node_emptied:
    'is empty, and {until, select, released {stays out until it is released} rebooted {stays out until it has rebooted} time {is given back after {seconds, number} s} other {stays closed until the plan is reverted}}',
  notice_finding: '{severity, select, error {Error} warning {Warning} other {Info}}: {rule}',
  notice_clusters_not_recording:
    'Nothing is being recorded of {count, plural, one {a cluster} other {# clusters}}',
  notice_clusters_recording:
    '{count, plural, one {A cluster is} other {# clusters are}} being recorded again',
  notice_not_recording: 'Not recorded since {since}',
  notice_recording: 'Recorded again; the database took no writes since {since}',
  notice_unreachable: 'Unreachable since {since}',
  notice_recovered: 'Reachable again; it was unreachable since {since}',
  notice_more: 'and {count, number} more',
  notice_open: 'Open in Taintdeck',
} as const;
