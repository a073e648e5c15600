import type { DraftOf, getWorkloadRoom } from '@taintdeck/contract';
import {
  nodeGroupsOf,
  requestsOfWorkload,
  statesCapacity,
  unjudgedParts,
  type ClusterState,
  type Obstacle,
  type Workload,
} from '@taintdeck/scheduling';
import { fitNowOf } from '../common/fit-now';
import { allowedPartOf } from '../common/group-verdicts';

type Room = DraftOf<typeof getWorkloadRoom>;

const isShortage = ({ filter }: Obstacle): boolean => filter === 'NodeResourcesFit';

export function* roomSteps(whole: ClusterState, workload: Workload): Generator<void, Room> {
  const nowOn = fitNowOf(whole, workload);
  const groups: Room['groups'][number][] = [];
  for (const group of nodeGroupsOf(whole)) {
    const nodes = allowedPartOf(whole, workload, group)?.nodes.filter(statesCapacity) ?? [];
    if (nodes.length === 0) continue;
    const { fittingNodeCount, obstacles } = nowOn({ ...group, nodes });
    const shortages = obstacles.filter(isShortage);
    // One node can lack several resources, so their counts do not add up.
    let full = 0;
    for (const node of shortages.length > 0 ? nodes : []) {
      if (nowOn({ ...group, nodes: [node] }).obstacles.some(isShortage)) full++;
      yield;
    }
    groups.push({
      id: group.id,
      eligibleNodeCount: nodes.length,
      nodesWithRoom: nodes.length - full,
      short: [...new Set(shortages.map(({ reason }) => String(reason.params.resource)))].sort(),
      fittingNodeCount,
      obstacles,
    });
    yield;
  }
  return { requests: requestsOfWorkload(whole, workload), groups, notJudged: unjudgedParts(whole, workload) };
}
