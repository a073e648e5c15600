import { groupBy } from '../group-by';
import type { ClusterState } from '../model';
import { atOnce, type Steps } from '../steps';
import { bySubject } from '../subject';
import { classFindings } from './class-findings';
import { type Finding, type FindingOptions, findingRules } from './finding';
import { nodeFindings } from './node-findings';
import { podFindings } from './pod-findings';
import { waitingFindings } from './waiting-findings';

const timeless = new WeakMap<ClusterState, readonly Finding[]>();

/** At most one for each subject and rule or pool rule, worst first. What cannot be read raises nothing. */
export function findingsOf(state: ClusterState, options: FindingOptions): Finding[] {
  return atOnce(findingSteps(state, options));
}

/** `findingsOf` in short steps, so that a server can answer requests between them. */
export function* findingSteps(state: ClusterState, options: FindingOptions): Steps<Finding[]> {
  const onWorkloads = timeless.get(state) ?? [
    ...(yield* classFindings(state)),
    ...(yield* podFindings(state)),
  ];
  timeless.set(state, onWorkloads);
  const waiting = yield* waitingFindings(state, options);
  const byRule = groupBy(
    [...onWorkloads, ...waiting, ...nodeFindings(state, options)],
    ({ rule }): string => rule,
  );
  return Object.keys(findingRules).flatMap(
    (rule) => byRule.get(rule)?.sort((a, b) => bySubject(a.subject, b.subject)) ?? [],
  );
}
