export * from './model';
export { InvalidInput, quoting, reason, refuse } from './reason';
export {
  byName,
  bySubject,
  compareCodeUnits,
  compareText,
  distinctNames,
  subjectKey,
  subjectOf,
} from './subject';

export { ClusterStore, type RecordOf } from './state/cluster-store';
export { MovedPods, type Moves } from './state/moved-pods';
export { stateOf, stateOfWorkloads } from './state/state-of';
export type { WorkloadChange } from './state/workload-index';

export { type KubectlTaint, parseKubectlTaint } from './taints/kubectl-taint';
export { mergeTolerations, reorders } from './taints/merge-tolerations';
export {
  cordonTaint,
  formatTaint,
  formatToleration,
  sameTaintIdentity,
  sameTaints,
  sameToleration,
  sameTolerationIdentity,
  sameTolerations,
  type TaintEffect,
  taintEffects,
  taintsDiffering,
  taintsMissingFrom,
  tolerationsMissingFrom,
} from './taints/taint';
export { applyTaintEdit, parseTaintSpecs, type TaintEdit, type TaintRemoval } from './taints/taint-edit';
export {
  type FieldProblem,
  validatePodTolerationUpdate,
  validateTaints,
  validateTolerations,
} from './taints/validate';

export {
  formatLabels,
  formatRequirement,
  labelOf,
  matchesLabelSelector,
  meetsRequirement,
} from './labels/match-labels';
export { canAllMatch } from './labels/can-all-match';
export { parseLabelSelector } from './labels/parse-selector';

export type { KnownTaint } from './platforms/known-taint-table';
export { isDedicated, knownTaint } from './platforms/known-taints';
export { type Manager, managerOf } from './platforms/manager';
export { holdsDeletedPods, isBeingRemoved, isDown, outOfServiceKey } from './platforms/node-roles';
export { type Platform, platformOf } from './platforms/platform';
export { detectPoolLabel, isPoolLabel, platformPoolOf, poolLabelOf, poolOf, zoneOf } from './platforms/pools';

export { parseQuantity, type Quantities, resourcesOf } from './resources/quantity';
export { type RawPodResources, type RawPodResourceStatus, requestsOf } from './resources/requests';
export { freeCapacity, requestsOfWorkload, statesCapacity } from './occupancy/capacity';

export type { EffectiveToleration, TolerationOrigin } from './tolerations/additions';
export { type Eviction, evictionOf } from './tolerations/eviction';
export { tolerates, whyNotTolerated } from './tolerations/match';
export { preferenceScores } from './tolerations/score';

export {
  effectiveTolerations,
  explain,
  explainPod,
  narrowestTolerations,
  schedulableOn,
} from './placement/explain';
export {
  type GroupVerdict,
  evaluateGroup,
  matrixGroupsOf,
  type NodeGroup,
  nodeGroupsOf,
} from './placement/node-groups';
export { type Placement, placementOf } from './placement/placement';
export { podAsWorkload } from './placement/pod-as-workload';
export { isDaemonSet, podTolerations, schedulerOf } from './placement/profile';
export type { Blocker, DaemonSetDecision, Fit, Match, Verdict } from './placement/verdict';

export * from './impact/impact-model';
export { impactOfBatches } from './impact/batches';
export { covers, drawsOn, underSeveralBudgets } from './impact/budgets';
export { type Evacuee, evacueesOf, leavesItsNode } from './impact/evacuation';
export { drainSteps, holdingTaintsOf } from './impact/drain';
export { cloudEffect, durableSnippet } from './impact/durable-snippet';
export { evictingEffects } from './impact/evicting-effects';
export { harmGrowth } from './impact/harm-growth';
export { assessImpact, impactSteps, impactWithMoves, stateAfter } from './impact/impact';
export { readyAmong } from './impact/readiness';
export { locate, type Located } from './impact/locate';
export { lossSteps } from './impact/losses';
export { taintEditNotes } from './impact/taint-edit-notes';
export { applyTolerationEdit } from './impact/toleration-edit';
export { whyUneditable, workloadEditNotes } from './impact/workload-edit-notes';
export { rollingLimitsOf } from './impact/rollout';

export {
  type Finding,
  type FindingOptions,
  type FindingRule,
  findingRules,
  type Fix,
  severities,
  type Severity,
} from './findings/finding';
export type { Hold } from './findings/holds';
export { findingsOf, findingSteps } from './findings/findings';
export { oddNodes } from './findings/pool-norms';
export { addedAt as taintAddedAt, shouldPassQuickly } from './findings/node-findings';
export { tolerationsFor } from './findings/placement-rules';

export { demandOf } from './rules/pool-rule';
export { breachOf, causesOfBreach, type NodeBreach, nodeBreachesOf } from './rules/breach';
export { forbiddenTolerations } from './findings/forbidden-tolerations';
export { firstContradiction } from './rules/contradictions';
export * from './rules/pinning';
export { keyProblem, valueProblem } from './labels/syntax';
export { testsOfSpec } from './placement/selection';
export { yamlSnippet } from './yaml-snippet';
export { checkPoolRule, coversCluster, effectsOfPattern, patternOf, type PoolRule } from './rules/pool-rule';
export { newTrespassesOf, reservationsOf, type Reservation } from './rules/tolerated-by';
export { inScope } from './wildcard';
export { atOnce, type Steps } from './steps';
export { groupBy } from './group-by';
export { sameValue } from './same-value';
export { isFinished, isRunning, isWaiting } from './pod-facts';
export { findSorted } from './state/sorted-list';

export { type Introduced, introducedSteps } from './check/introduced';

export { admissionNotes } from './admission/infer-admission';
export { fitsNow, groupFitter, unjudgedParts } from './diagnosis/current-fit';
export { diagnose } from './diagnosis/diagnose';
export type * from './diagnosis/diagnosis-model';
export { mayProposeTolerating } from './diagnosis/fixes';
export { runsNowhere } from './findings/nowhere';
export { pendingAfterSeconds } from './findings/waiting-findings';
export { unseenAutoscaler } from './pools/autoscalers';
export { headroomOf, isAtLimit } from './pools/pool-limits';
export { labelKeysRead, selectorKeys, selectorsOf, type Selectors } from './placement/label-keys';
export { formatTerm } from './placement/selection';
export { shellQuoted } from './taints/shell-words';
