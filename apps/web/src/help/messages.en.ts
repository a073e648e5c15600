export const en = {
  title: 'Help',
  explorers: { rest: 'REST explorer', graphql: 'GraphQL explorer' },
  playground: {
    title: 'Playground',
    hint: 'One taint against one toleration, judged in your browser as you type. The tolerations that Kubernetes adds are left out.',
    taint: 'Taint',
    toleration: 'Toleration',
    key: 'Key',
    operator: 'Operator',
    value: 'Value',
    effect: 'Effect',
    seconds: 'Seconds',
    anyKey: 'every key',
    anyEffect: 'every effect',
    forever: 'no limit',
    comparisons: 'The cluster allows Gt and Lt',
    outcome: 'Outcome',
    match: 'The toleration matches',
    noMatch: 'The toleration does not match',
    refused: 'Kubernetes would refuse this',
    newPod: 'A new pod',
    runningPod: 'A running pod',
    stays: 'It keeps running.',
  },
  tripping: 'Where people trip',
  tryIt: 'Try it',
  tips: {
    daemonSets: {
      title: 'A DaemonSet has no free pass',
      text: 'Its controller adds six or seven tolerations for node conditions and cordons, and no more. If it lands on your tainted nodes, look for an Exists without a key in its template.',
    },
    exists: {
      title: 'Exists still reads the key',
      text: 'It ignores the value and nothing else. To match every key, leave the key empty.',
    },
    emptyValue: {
      title: 'An empty value is no wildcard',
      text: 'Equal without a value fits only a taint that has none either. For any value, use Exists.',
    },
    emptyEffect: {
      title: 'An empty effect is a wildcard',
      text: 'It covers all three effects, NoExecute too. A named effect covers only itself.',
    },
    preference: {
      title: 'PreferNoSchedule keeps nothing out',
      text: 'It lowers the score of the node. A pod without the toleration may still be put there.',
    },
    seconds: {
      title: 'The clock is in the controller',
      text: 'Seconds run from when the controller notices the taint, so a countdown is an estimate. Zero means at once; only leaving them out means never.',
    },
    order: {
      title: 'Order and extras matter',
      text: 'The first match sets the eviction time, so a broad entry can hide a later one. It can also displace the 300-second defaults, and let a pod onto a cordoned node.',
    },
    templateAndPod: {
      title: 'A DaemonSet has two lists',
      text: 'Its controller reads the template to create and keep pods. The scheduler and taint eviction read each pod. During a rollout they can differ.',
    },
    overwrite: {
      title: 'Overwrite changes only the value',
      text: 'A taint is known by key and effect. With another effect you get a second taint, so remove the first yourself.',
    },
    eviction: {
      title: 'NoExecute deletes pods',
      text: 'No disruption budget is asked, and nothing is moved. A pod comes back only if an owner makes a new one.',
    },
    attraction: {
      title: 'A toleration permits, and never attracts',
      text: 'To keep a workload on its pool, add a node selector. And a taint is no lock: whoever writes a pod can tolerate it.',
    },
    keyLength: {
      title: 'A key can be long',
      text: 'The limit of 63 characters is for the part after the slash. The prefix adds up to 253, for 317 in all.',
    },
  },
  keyboard: 'Keyboard',
  shortcuts: {
    search: { keys: 'Ctrl K, or ⌘ K', text: 'Find a page, cluster, node, workload, pod or taint key' },
    move: { keys: 'Arrow keys', text: 'Move through a matrix' },
    open: { keys: 'Enter', text: 'Explain the cell, or follow its link' },
    close: { keys: 'Esc', text: 'Close the explanation' },
  },
} as const;
