export type { AttributionDetails } from './attribution/attribute-changes';
export { skippedBody } from './attribution/audit-event';
export { Attributor } from './attribution/attributor';
export { writesOf, type AuditedWrite } from './attribution/audited-writes';
export { latestAttribution } from './attribution/latest-attribution';
export { backUp, restore } from './integrity/backups';
export { eraseHistory, pruneHistory } from './integrity/prune-history';
export { verifyChain, type ChainCheck } from './integrity/verify-chain';
export { appendChanges, lockChain } from './records/append-changes';
export { EvictionTracker, type EvictedPod } from './recording/eviction-tracker';
export {
  authorOfUnanswered,
  managerIn,
  type PendingWrite,
  type WriteIntent,
} from './recording/pending-writes';
export { Recorder, type Certainty } from './recording/recorder';
export { labelsAmong } from './recording/selection-changes';
export {
  actorAttribution,
  peopleOf,
  planAttribution,
  taintdeckItself,
  type AttributedPlan,
  type Attribution,
  type People,
} from './records/attribution';
export { draftChange, hashOf, type ChangeDraft } from './records/change-record';
export {
  liftedTaints,
  mostLandings,
  type LandedWorkload,
  type LandingDetails,
  type LandingWindow,
} from './records/landings';
export {
  readVersions,
  taintIdOf,
  versionIds,
  versionsAt,
  writeVersions,
  type NodeVersion,
  type TaintOrigin,
  type VersionWrite,
} from './records/versions';
export { HistoryModule } from './history.module';
