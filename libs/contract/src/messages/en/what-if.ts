export const whatIf = {
  what_if_needs_loss: 'Say what is lost: a zone, a pool, a label selector or some nodes.',
  what_if_zone_unknown: 'No node of {cluster} is in a zone named {name}. Its zones are {known}.',
  what_if_no_zones: 'No node of {cluster} has a zone label, so it has no zone named {name}.',
  what_if_pool_unknown:
    'No node of {cluster} is in a pool named {name}. The pools that have nodes are {known}.',
  what_if_no_pools: 'No node of {cluster} has a pool label, so it has no pool named {name}.',
  what_if_matches_no_node: 'No node of {cluster} matches {selector}.',
  what_if_busy: '{limit, number} simulations of {cluster} are already waiting. Try again in a moment.',
  what_if_abandoned: 'The simulation was stopped, because nobody was waiting for it any more.',
} as const;
