export const en = {
  title: 'Scheduled and running',
  unknown: 'Scheduled and running plans could not be read',
  nodes: '{count, plural, one {# node} other {# nodes}}',
  nodesLeft: '{count, plural, one {# node} other {# nodes}} to go',
  out: 'out now: {names}{more, plural, =0 {} other { and # more}}',
  starts: 'Starts <time></time>',
  goesOn: 'Goes on <time></time>',
  paused:
    'This plan is paused in {cluster}{held, plural, =0 {} one {, with # node out of service} other {, with # nodes out of service}}.',
  scheduledHere: 'This node is in a plan that starts on {time}.',
  here: '{phase, select, waiting {This node is waiting for its batch.} emptying {This node is being emptied.} out {This node is empty, and out of service.} returning {This node is being given back.} other {This plan has yet to finish with this node.}}',
} as const;
