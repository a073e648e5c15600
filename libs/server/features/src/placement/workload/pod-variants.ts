import type { Draft, workloadView } from '@taintdeck/contract';
import {
  effectiveTolerations,
  podTolerations,
  sameTolerations,
  type ClusterState,
  type EffectiveToleration,
  type PodRecord,
  type Toleration,
  type Workload,
} from '@taintdeck/scheduling';
import { namesShown } from '../common/group-verdicts';

type Alike = readonly [PodRecord, ...PodRecord[]];

/** Pods for which `partOf` gives equal values, the most numerous first. */
export function alikeIn(pods: readonly PodRecord[], partOf: (pod: PodRecord) => object): Alike[] {
  const keys = new Map<object, string>();
  const groups = new Map<string, [PodRecord, ...PodRecord[]]>();
  for (const pod of pods) {
    const part = partOf(pod);
    const key = keys.get(part) ?? JSON.stringify(part);
    keys.set(part, key);
    const group = groups.get(key);
    if (group) group.push(pod);
    else groups.set(key, [pod]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

export function sampleOf(pods: Alike): { podCount: number; pods: string[] } {
  return { podCount: pods.length, pods: pods.slice(0, namesShown).map(({ name }) => name) };
}

export function liveTolerationsOf(
  state: ClusterState,
  workload: Workload,
  pods: readonly PodRecord[],
): Draft<typeof workloadView>['liveTolerations'] {
  const bare = (list: readonly EffectiveToleration[]): Toleration[] =>
    list.map(({ toleration }) => toleration);
  const expected = bare(effectiveTolerations(state, workload));
  return alikeIn(pods, ({ spec }) => spec.tolerations).map((alike) => {
    const tolerations = podTolerations(state, alike[0]);
    return { ...sampleOf(alike), tolerations, asTemplate: sameTolerations(bare(tolerations), expected) };
  });
}
