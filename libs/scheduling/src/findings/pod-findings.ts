import { groupBy } from '../group-by';
import { storedTolerations } from '../impact/deletions';
import { asWorkload } from '../impact/replacement';
import type { ClusterState, NodeRecord, PodRecord, Taint, Toleration, Workload } from '../model';
import { isSelected } from '../placement/evaluate-placement';
import { byTaintsAndCordon } from '../placement/open-nodes';
import type { Profile } from '../placement/profile';
import { classOf } from '../placement/workload-classes';
import { lastingTaints } from '../platforms/known-taints';
import { isFinished } from '../pod-facts';
import { type MatchSettings, tolerates } from '../tolerations/match';
import { draft, findingOn, keysOf, listTaints, reserves, sentences, taintTexts } from './draft';
import type { Finding } from './finding';
import { barring, tolerationsFor } from './placement-rules';
import { compareText } from '../subject';

interface Trespass {
  readonly taints: readonly Taint[];
  readonly byWildcard: boolean;
}

interface TrespassingPod extends Trespass {
  readonly pod: PodRecord;
  readonly node: NodeRecord;
}

/** What shows only in where pods run now. It visits just the nodes with a lasting taint that bars pods. */
export function* podFindings(state: ClusterState): Generator<void, Finding[]> {
  if (state.unreadable.includes('Pod') || state.unreadable.includes('Node')) return [];
  const intruders: TrespassingPod[] = [];
  const leftovers: TrespassingPod[] = [];
  for (const nodes of byTaintsAndCordon(state.nodes)) {
    const lasting = nodes[0] ? lastingTaints(nodes[0]) : [];
    if (lasting.every(({ effect }) => effect === 'PreferNoSchedule')) continue;
    const reserving = lasting.filter(reserves);
    const trespasses = new Map<readonly Toleration[], Trespass>();
    const bars = new Map<Profile, Taint[]>();
    for (const node of nodes) {
      yield;
      for (const pod of state.podsOn(node.name)) {
        if (pod.mirror || pod.terminating || isFinished(pod)) continue;
        if (pod.owner?.kind === 'DaemonSet') {
          const controller = state.controllerOf(pod);
          const profile = classOf(state, controller ? asWorkload(controller) : state.workloadOf(pod));
          let taints = bars.get(profile);
          if (!taints) bars.set(profile, (taints = barring(profile, node)));
          if (taints.length > 0 && isSelected(profile, node))
            leftovers.push({ pod, node, taints, byWildcard: false });
          continue;
        }
        if (pod.spec.constraints?.schedulerName) continue;
        const tolerations = storedTolerations(state, pod);
        let trespass = trespasses.get(tolerations);
        if (!trespass)
          trespasses.set(tolerations, (trespass = trespassOf(reserving, tolerations, state.settings)));
        if (trespass.taints.length > 0) intruders.push({ pod, node, ...trespass });
      }
    }
  }
  const byWorkload = (all: readonly TrespassingPod[]): [Workload, TrespassingPod[]][] => [
    ...groupBy(all, ({ pod }) => state.workloadOf(pod)),
  ];
  return [
    ...byWorkload(leftovers).map(([workload, own]) => willNotReturn(workload, own)),
    ...byWorkload(intruders).map(([workload, own]) => intruder(workload, own)),
  ];
}

function trespassOf(
  reserving: readonly Taint[],
  tolerations: readonly Toleration[],
  settings: MatchSettings,
): Trespass {
  const taints = reserving.filter(
    (taint) => !tolerations.some((one) => one.key && tolerates(one, taint, settings)),
  );
  return {
    taints,
    byWildcard: taints.every((taint) => tolerations.some((one) => tolerates(one, taint, settings))),
  };
}

function summary(found: readonly TrespassingPod[]): {
  taints: Taint[];
  params: Record<string, string | number>;
} {
  const taints = [...new Set(found.map((each) => each.taints))].flat();
  const node = found
    .map((each) => each.node.name)
    .reduce((first, name) => (compareText(name, first) < 0 ? name : first));
  return { taints, params: { count: found.length, node, taints: listTaints(taints) } };
}

function willNotReturn(workload: Workload, found: readonly TrespassingPod[]): Finding {
  const { taints, params } = summary(found);
  const edit = workload.otherTemplates ? {} : { edit: { add: tolerationsFor(taints) } };
  return findingOn(
    workload,
    draft('daemonset-will-not-return', {
      ...sentences('no_return', params),
      keys: keysOf(taints),
      causes: taintTexts(taints),
      ...edit,
    }),
  );
}

function intruder(workload: Workload, found: readonly TrespassingPod[]): Finding {
  const { taints, params } = summary(found);
  const stem = found.every(({ byWildcard }) => byWildcard) ? 'wildcard_intruder' : 'intruder';
  return findingOn(
    workload,
    draft('intruder', { ...sentences(stem, params), keys: keysOf(taints), causes: taintTexts(taints) }),
  );
}
