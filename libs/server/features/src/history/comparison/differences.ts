import { selectorTexts, type FleetDifference } from '@taintdeck/contract';
import { labelsAmong } from '@taintdeck/history';
import { plainTaints } from '@taintdeck/planning';
import {
  formatTaint,
  groupBy,
  knownTaint,
  poolLabelOf,
  poolOf,
  sameTaints,
  sameTolerations,
  sameValue,
  selectorsOf,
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

const bare: Side = {
  taints: [],
  partialTaints: [],
  cordoned: false,
  tolerations: [],
  labels: {},
  nodeSelector: {},
  requiredAffinity: null,
};

const namesPlace = /\/(hostname|zone|region)$/;

export function nodesOf({ nodes }: Compared, read: ReadonlySet<string>): Described[] {
  return nodes.map((node) => ({
    subject: subjectOf(node),
    side: {
      ...bare,
      taints: plainTaints(node.taints),
      cordoned: node.unschedulable,
      labels: labelsAmong(node.labels, read),
    },
  }));
}

/** Two clusters share no node, and a passing condition of one node says nothing of how its pool is set up. */
export function poolsOf(state: Compared, read: ReadonlySet<string>): Described[] {
  const poolLabel = poolLabelOf(state);
  return [...groupBy(state.nodes, (node) => poolOf(node, poolLabel) ?? '').values()].map((nodes) => {
    const lasting = nodes
      .flatMap(({ taints }) => plainTaints(taints))
      .filter((taint) => !knownTaint(taint)?.transient);
    const carried = [...groupBy(lasting, formatTaint).values()];
    // A node's name and zone differ between any two clusters.
    const shared = [...read].filter(
      (key) => !namesPlace.test(key) && nodes.every(({ labels }) => labels[key] === nodes[0].labels[key]),
    );
    return {
      subject: { kind: 'Pool', namespace: null, name: poolOf(nodes[0], poolLabel) ?? '' },
      side: {
        ...bare,
        labels: labelsAmong(nodes[0].labels, new Set(shared)),
        taints: carried.filter(({ length }) => length === nodes.length).map(([taint]) => taint),
        partialTaints: carried.filter(({ length }) => length < nodes.length).map(([taint]) => taint),
      },
    };
  });
}

export function workloadsOf({ workloads }: Compared): Described[] {
  return workloads.map((workload) => ({
    subject: subjectOf(workload),
    side: { ...bare, tolerations: workload.spec.tolerations, ...selectorsOf(workload.spec) },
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
      !sameTolerations(left.tolerations, right.tolerations) ||
      !sameValue(left.labels, right.labels) ||
      !sameValue(selectorTexts(left), selectorTexts(right))
    );
  }
  if (subject.namespace === null) return true;
  // Jobs and lone pods come and go, and a workload without tolerations or selectors has nothing to compare.
  const side = left ?? right ?? bare;
  return !['Job', 'Pod'].includes(subject.kind) && side.tolerations.length + selectorTexts(side).length > 0;
}
