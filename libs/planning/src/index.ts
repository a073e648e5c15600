export { assess, mayHarm, needsDrain, withFault, type Assessment } from './assess/assess';
export { agreedHarm, causedHarm } from './assess/caused-harm';
export { inCompatibleGroups } from './assess/compatible-nodes';
export { missingConsent } from './assess/consent';
export { editOf, type PlannedEdit } from './assess/edit-of';
export { nextBatch } from './assess/next-batch';
export { proposedEvictions, type Rehearsal } from './assess/rehearsal';
export { batchGrowth, extraEvictions, growthOf, type Comparison } from './assess/growth';
export { replacementsAmong } from './assess/replacements';
export { bySeverity, folded, warning, type Warning } from './assess/warning';
export { changeOfRecord, changeOfStep, type AppliedChange } from './drafting/applied-change';
export { chooseNodes, type ClusterDraft, type NodeChoice } from './drafting/draft';
export { RequestDraft } from './drafting/draft-request';
export { draftReversal } from './drafting/draft-reversal';
export { checkSelectorRequest } from './drafting/draft-selectors';
export { checkTaintRequest } from './drafting/draft-taints';
export { checkTolerationRequest } from './drafting/draft-tolerations';
export { checkMethod, forMethod, inBatches } from './drafting/evacuation';
export { withHoldingTaints } from './drafting/holding-taints';
export { drainedIn, notesOn, notesOnDrain } from './drafting/notes';
export { snippetsFor, type Snippet } from './drafting/snippets';
export { inWaves } from './drafting/waves';
export {
  checkDedication,
  dedicationIn,
  type Dedication,
  type PoolDedication,
  type TeamWorkload,
} from './dedication/dedication';
export { filesOf, type FileToCommit } from './dedication/files';
export { dedicationEdits } from './dedication/plan-edits';
export type { Goal } from './fields/editable-field';
export {
  changesBetween,
  fieldNames,
  fieldsOf,
  heldBefore,
  keysAndEffects,
  withEdit,
  type EditableFields,
} from './fields/fields';
export type { Intent } from './fields/intent';
export { plainTaints, taintsChangedBy } from './fields/taints';
export * from './intent/find-target';
export * from './intent/intent';
export { addsNoExecute } from './intent/node-intent';

export * from './enforcing/enforcement';
export * from './enforcing/next-move';

export { emptyingOf, type Emptying, type EvictOnce } from './rolling/emptying';
export { estimatedEnd } from './rolling/estimate';
export { givingBack } from './rolling/giving-back';
export { unrecovered } from './rolling/recovery';
export { dropOut, nextOnNode, nodesDown } from './rolling/tending';

export * from './plan/maintenance';
export * from './plan/phases';
export * from './plan/plan';
export { isSamplePlan, samplePersonPrefix } from './plan/sample';
export type * from './life/events';
export { expiryGraceMs, expiryProblem } from './life/expiring';
export { isBeingReverted, revertedBy } from './life/family';
export { isInDoubt } from './life/recovering';
export { keepsTrying } from './life/running';
export { refusalTo } from './life/senders';
export { nextWaveAhead, startGraceMs, stateOf, tooLate } from './life/state';
export {
  answerBeforehand,
  changedFields,
  newPlan,
  openActions,
  transition,
  type NewPlan,
} from './life/transition';
export { passersBy, standingBlockers, withoutPassersBy, type PasserBy } from './assess/passers-by';
