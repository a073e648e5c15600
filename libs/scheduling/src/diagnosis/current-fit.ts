import { groupBy } from '../group-by';
import { kept } from '../kept';
import type { ClusterState, NodeRecord, PodRecord, Reason, Workload } from '../model';
import { type Check, type LastingCheck, passesAll } from '../occupancy/check';
import { candidateRegion, lastingChecks, occupancyChecks } from '../occupancy/filters/checks';
import { doubtsAbout, reasonsOf } from '../occupancy/filters/doubts';
import { interPodAffinity } from '../occupancy/filters/inter-pod-affinity';
import { asIncoming, type IncomingPod, nextPodOf, priorityOf } from '../occupancy/incoming-pod';
import { Occupancy } from '../occupancy/occupancy';
import { newNodeFor } from '../placement/new-node';
import { evaluateGroup, type NodeGroup } from '../placement/node-groups';
import type { Blocker } from '../placement/verdict';
import { isWaiting } from '../pod-facts';
import type { CurrentFit, GroupFit, Obstacle } from './diagnosis-model';

const occupancies = new WeakMap<ClusterState, Occupancy>();

const filtersOfBlockers: Readonly<Record<Blocker['type'], string>> = {
  cordon: 'NodeUnschedulable',
  'node-name': 'NodeName',
  taint: 'TaintToleration',
  'node-selector': 'NodeAffinity',
  'node-affinity': 'NodeAffinity',
  'runtime-class': 'NodeAffinity',
  admission: 'NodeAffinity',
};

/** One pod against the cluster as it is. */
export class Trial {
  readonly lasting: readonly LastingCheck[];
  readonly occupancy: Occupancy;
  private readonly checks: readonly Check[];
  private readonly nominees: ReadonlyMap<string | undefined, readonly PodRecord[]>;

  constructor(
    readonly state: ClusterState,
    readonly incoming: IncomingPod,
  ) {
    this.lasting = lastingChecks(incoming, state);
    // Nothing is ever placed in it, so it serves every trial on this state.
    this.occupancy = kept(occupancies, state, () => new Occupancy(state));
    this.checks = [...this.lasting, ...occupancyChecks(incoming, this.occupancy)];
    const priority = priorityOf(state, incoming.pod);
    const reserves = (pod: PodRecord): boolean =>
      pod.details?.nominatedNode !== undefined &&
      isWaiting(pod) &&
      pod.uid !== incoming.pod.uid &&
      priorityOf(state, pod) >= priority;
    this.nominees = groupBy(state.unboundPods().filter(reserves), ({ details }) => details?.nominatedNode);
  }

  /** Taints, cordon and selectors aside. */
  passes(node: NodeRecord): boolean {
    return passesAll(this.checks, node) && passesAll(this.checksWithNominees(node), node);
  }

  failuresOn(node: NodeRecord): Check[] {
    const failures = this.checks.filter((check) => !check.passes(node));
    return failures.length > 0
      ? failures
      : this.checksWithNominees(node).filter((check) => !check.passes(node));
  }

  /** The nodes that pass every filter, sorted by name. */
  nodes(): NodeRecord[] {
    return candidateRegion(this.incoming, this.state, this.lasting).nodes.filter((node) => this.passes(node));
  }

  fitsSomewhere(): boolean {
    return candidateRegion(this.incoming, this.state, this.lasting).nodes.some((node) => this.passes(node));
  }

  inGroup(group: NodeGroup): GroupFit {
    const { maker, profile } = this.incoming;
    const obstacles = new Map<string, { filter: string; reason: Reason; nodeCount: number }>();
    const note = ({ filter, reason }: Omit<Obstacle, 'nodeCount'>, nodes: number): void => {
      kept(obstacles, JSON.stringify(reason), () => ({ filter, reason, nodeCount: 0 })).nodeCount += nodes;
    };
    const failures = new Map<Check, number>();
    let [allowed, fitting] = [0, 0];
    for (const part of evaluateGroup(this.state, maker, group)) {
      const { schedulable, blockers, fit } = part.verdict;
      for (const { type, reason } of blockers) note({ filter: filtersOfBlockers[type], reason }, part.count);
      if (schedulable) allowed += part.count;
      // What else would stop it is beside the point on a node that it does not select.
      if (fit === 'not-selected') continue;
      for (const node of part.nodes()) {
        const failed = this.failuresOn(node);
        for (const check of failed) failures.set(check, (failures.get(check) ?? 0) + 1);
        if (schedulable && failed.length === 0) fitting++;
      }
      if (!group.definition) continue;
      const node = newNodeFor(
        group.definition,
        profile,
        this.lasting.flatMap(({ terms }) => (terms ? [terms] : [])),
      );
      for (const check of this.lasting) if (!check.passes(node)) note(check, 0);
    }
    for (const [check, count] of failures) note(check, count);
    return {
      group,
      allowed,
      fitting,
      obstacles: [...obstacles.values()].sort((a, b) => b.nodeCount - a.nodeCount),
    };
  }

  /** A node must also pass with the pods that have been promised a place on it. */
  private checksWithNominees(node: NodeRecord): readonly Check[] {
    const nominees = this.nominees.get(node.name);
    if (!nominees) return [];
    const occupancy = new Occupancy(this.state);
    for (const nominee of nominees) occupancy.add(nominee, node);
    // The scheduler skips this plugin when no bound pod gives it anything to check.
    const skipped = this.checks.some(({ filter }) => filter === interPodAffinity)
      ? undefined
      : interPodAffinity;
    return occupancyChecks(this.incoming, occupancy).filter(({ filter }) => filter !== skipped);
  }
}

function incomingFor(state: ClusterState, workload: Workload, pod: PodRecord | undefined): IncomingPod {
  return pod ? asIncoming(state, pod) : nextPodOf(state, workload);
}

/** For one more pod of the workload, or for that very pod. */
export function fitsNow(state: ClusterState, workload: Workload, pod?: PodRecord): CurrentFit {
  const incoming = incomingFor(state, workload, pod);
  return { nodes: new Trial(state, incoming).nodes(), notJudged: reasonsOf(doubtsAbout(state, incoming)) };
}

/** How that pod would fare on one group after another, with what they share worked out once. */
export function groupFitter(
  state: ClusterState,
  workload: Workload,
  pod?: PodRecord,
): (group: NodeGroup) => GroupFit {
  const trial = new Trial(state, incomingFor(state, workload, pod));
  return (group) => trial.inGroup(group);
}

export function unjudgedParts(state: ClusterState, workload: Workload): Reason[] {
  return reasonsOf(doubtsAbout(state, nextPodOf(state, workload)));
}
