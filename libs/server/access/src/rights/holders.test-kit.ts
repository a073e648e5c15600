export const allEffects = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];
export const team = { role: 'editor', clusters: ['prod-*'], nodeSelector: 'team=ml', taintKeys: ['ml/*'] };

export const holders = {
  admin: [{ role: 'admin' }],
  editor: [{ role: 'editor' }],
  evictor: [{ role: 'editor', effects: allEffects }],
  nodes: [team],
  spaces: [{ role: 'editor', namespaces: ['ml'], taintKeys: ['ml/*'] }],
  both: [{ ...team, namespaces: ['ml'], effects: allEffects }],
  split: [team, { role: 'editor', nodeSelector: 'team=web', taintKeys: ['web/*'], effects: allEffects }],
  abroad: [{ role: 'editor', clusters: ['dev-*'] }],
  approver: [{ role: 'approver' }],
  deputy: [{ role: 'approver', nodeSelector: 'team=web' }],
  auditor: [{ role: 'auditor' }],
  viewer: [{ role: 'viewer' }],
  tenant: [{ role: 'viewer', namespaces: ['ml'] }],
  nobody: [],
};

/** Reads a row of marks, one for each holder in order. */
export const byHolder = (marks) =>
  Object.fromEntries(Object.keys(holders).map((name, column) => [name, marks[column]]));
