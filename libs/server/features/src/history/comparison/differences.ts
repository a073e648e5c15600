import type { FleetDifference } from '@taintdeck/contract';
import { plainTaints } from '@taintdeck/planning';
import {
  groupBy,
  formatTaint,
  knownTaint,
  poolLabelOf,
  poolOf,
  sameTaints,
  sameTolerations,
  subjectKey,
  subjectOf,
  type ClusterState,
  type Subject,
} from '@taintdeck/scheduling';

type Side = NonNullable<FleetDifference['left']>;
type Compared = Pick<ClusterState, 'nodes' | 'workloads' | 'settings'>;

export interface Described {
  readonly subject: Subject;
  readonly side: Side;
}

const bare: Side = { taints: [], partialTaints: [], cordoned: false, tolerations: [] };

export function nodesOf({ nodes }: Compared): Described[] {
  return nodes.map((node) => ({
    subject: subjectOf(node),
    side: { ...bare, taints: plainTaints(node.taints), cordoned: node.unschedulable },
  }));
}

/** Two clusters share no node, and a passing condition of one node says nothing of how its pool is set up. */
export function poolsOf(state: Compared): Described[] {
  const poolLabel = poolLabelOf(state);
  return [...groupBy(state.nodes, (node) => poolOf(node, poolLabel) ?? '').values()].map((nodes) => {
    const lasting = nodes
      .flatMap(({ taints }) => plainTaints(taints))
      .filter((taint) => !knownTaint(taint)?.transient);
    const carried = [...groupBy(lasting, formatTaint).values()];
    return {
      subject: { kind: 'Pool', namespace: null, name: poolOf(nodes[0], poolLabel) ?? '' },
      side: {
        ...bare,
        taints: carried.filter(({ length }) => length === nodes.length).map(([taint]) => taint),
        partialTaints: carried.filter(({ length }) => length < nodes.length).map(([taint]) => taint),
      },
    };
  });
}

export function workloadsOf({ workloads }: Compared): Described[] {
  return workloads.map((workload) => ({
    subject: subjectOf(workload),
    side: { ...bare, tolerations: workload.spec.tolerations },
  }));
}

export function differencesBetween(
  left: readonly Described[],
  right: readonly Described[],
): FleetDifference[] {
  const pairs = new Map<string, FleetDifference>();
  for (const { subject, side } of left) pairs.set(subjectKey(subject), { subject, left: side, right: null });
  for (const { subject, side } of right)
    pairs.set(subjectKey(subject), {
      subject,
      left: pairs.get(subjectKey(subject))?.left ?? null,
      right: side,
    });
  return [...pairs.values()].filter(differs);
}

function differs({ subject, left, right }: FleetDifference): boolean {
  if (left && right) {
    return (
      left.cordoned !== right.cordoned ||
      !sameTaints(left.taints, right.taints) ||
      !sameTaints(left.partialTaints, right.partialTaints) ||
      !sameTolerations(left.tolerations, right.tolerations)
    );
  }
  if (subject.namespace === null) return true;
  // Jobs and lone pods come and go, and a workload without tolerations has nothing to compare.
  return !['Job', 'Pod'].includes(subject.kind) && ((left ?? right)?.tolerations.length ?? 0) > 0;
}
