import {
  holdsDeletedPods,
  isWaiting,
  pendingAfterSeconds,
  shouldPassQuickly,
  taintAddedAt,
  type ClusterState,
  type FindingOptions,
} from '@taintdeck/scheduling';

type TimedOptions = FindingOptions &
  Required<Pick<FindingOptions, 'stuckAfterSeconds' | 'crowdedAfterSeconds'>>;

/** The first instant, in milliseconds, at which time alone can change the state's findings; Infinity for never. */
export function findingsDueAt(state: ClusterState, options: TimedOptions): number {
  const { now, stuckAfterSeconds, crowdedAfterSeconds } = options;
  let dueAt = Infinity;
  const consider = (since: number, seconds: number): void => {
    const at = since + seconds * 1000;
    if (at >= now.getTime() && at < dueAt) dueAt = at;
  };
  for (const { createdAt } of state.unboundPods().filter(isWaiting)) {
    for (const seconds of [pendingAfterSeconds, crowdedAfterSeconds])
      consider(Date.parse(createdAt ?? ''), seconds);
  }
  for (const node of state.nodes) {
    for (const taint of node.taints.filter(shouldPassQuickly))
      consider(taintAddedAt(node, taint, options), stuckAfterSeconds);
    if (!holdsDeletedPods(node)) continue;
    for (const { details } of state.podsOn(node.name)) consider(Date.parse(details?.deletedAt ?? ''), 1);
  }
  return dueAt;
}
