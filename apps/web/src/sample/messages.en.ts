export const en = {
  madeUp: 'Made up',
  week: 'The plans and history of the sample clusters are made up. Exports, verification and reports leave them out.',
  change: 'This change is made up: it belongs to the sample fleet.',
  plan: 'This plan is made up, so nobody can approve, apply or change it. To try one of your own, <connect>connect a cluster</connect>, or run <code>npm run demo</code> for a local one.',
  notExported: 'The history of the sample fleet is made up, so it is never exported.',
  thingsToTry: 'Four things to try',
  noWeek: 'This sample has no week of plans and history, which two of these need.',
  reload: 'Load the sample again',
  pending: {
    question: 'Why is this pod Pending?',
    hint: 'ml/embedder asks for a GPU. Some are free, and yet it finds no node.',
  },
  evict: {
    question: 'What would this taint evict?',
    hint: 'A plan to retire three nodes with a NoExecute taint awaits approval.',
  },
  outage: {
    question: 'Who caused the outage?',
    hint: 'Earlier in the week, ml/inference lost all of its pods at once.',
  },
  zone: {
    question: 'What if a zone is lost?',
    hint: 'See which workloads go down when eu-west-1a does.',
  },
} as const;
