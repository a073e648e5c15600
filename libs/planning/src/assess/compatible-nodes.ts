import {
  drawsOn,
  groupBy,
  leavesItsNode,
  readyAmong,
  type ClusterState,
  type PodRecord,
  type Steps,
} from '@taintdeck/scheduling';
import type { Step } from '../plan/plan';
import { quorumOf } from './quorum';

/** How many pods a budget or a workload can spare at one time. */
interface Limit {
  readonly spare: number;
}

/** By node: how many pods it would take of each limit. */
type Loads = ReadonlyMap<string, ReadonlyMap<Limit, number>>;

/** How many nodes that do not fit are passed over before a batch is left short. It keeps the search linear. */
const mostPassedOver = 50;

/** The first of the steps, and as many as go with it: of its zone, and none that breaks a limit together with another. */
export function* firstCompatible(state: ClusterState, steps: readonly Step[], size: number): Steps<Step[]> {
  const candidates = steps.slice(0, size + mostPassedOver);
  return fitting(candidates, yield* loadsOf(state, candidates), size);
}

/** All of the steps in such groups, as far as can be told without a simulation. */
export function* inCompatibleGroups(
  state: ClusterState,
  steps: readonly Step[],
  size: number,
): Steps<Step[][]> {
  const loads = yield* loadsOf(state, steps);
  const groups: Step[][] = [];
  const left = [...steps];
  while (left.length > 0) {
    const candidates = left.splice(0, size + mostPassedOver);
    const group = fitting(candidates, loads, size);
    left.unshift(...candidates.filter((step) => !group.includes(step)));
    groups.push(group);
    yield;
  }
  return groups;
}

function fitting(candidates: readonly Step[], loads: Loads, size: number): Step[] {
  const zone = candidates[0]?.maintenance?.zone;
  const taken = new Map<Limit, number>();
  const group: Step[] = [];
  for (const step of candidates) {
    if (group.length === size || step.maintenance?.zone !== zone) break;
    const load = [...(loads.get(step.subject.name) ?? [])];
    if (load.some(([limit, pods]) => taken.has(limit) && pods + (taken.get(limit) ?? 0) > limit.spare))
      continue;
    for (const [limit, pods] of load) taken.set(limit, pods + (taken.get(limit) ?? 0));
    group.push(step);
  }
  return group;
}

function* loadsOf(state: ClusterState, steps: readonly Step[]): Steps<Loads> {
  const loads = new Map(steps.map(({ subject }) => [subject.name, new Map<Limit, number>()]));
  const draw = (spare: number, pods: readonly PodRecord[]): void => {
    const limit = { spare };
    for (const [node, own] of groupBy(pods, ({ nodeName }) => nodeName ?? ''))
      loads.get(node)?.set(limit, own.length);
  };
  const leaving = steps
    .flatMap(({ subject }) => state.podsOn(subject.name))
    .filter((pod) => leavesItsNode(pod) && !pod.terminating);
  for (const { allowed, drawing } of yield* drawsOn(state, leaving)) draw(allowed, drawing);
  for (const workload of new Set(leaving.map((pod) => state.workloadOf(pod)))) {
    const ready = readyAmong(state.podsOf(workload));
    draw(ready.length - quorumOf(state, workload), ready);
    yield;
  }
  return loads;
}
