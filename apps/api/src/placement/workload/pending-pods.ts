import { groupView, type Draft, type pendingPods } from '@taintdeck/contract';
import {
  isDaemonSet,
  isDedicated,
  judgeGroup,
  narrowestTolerations,
  nodeGroupsOf,
  placementOf,
  podAsWorkload,
  reason,
  type ClusterState,
  type PodRecord,
  type Reason,
  type Verdict,
  type Workload,
} from '@taintdeck/scheduling';
import { stringify } from 'yaml';
import { isWaiting } from '../pod-census';
import { alikeIn, sampleOf } from './pod-variants';

const mostEntries = 20;

export function pendingPodsOf(
  state: ClusterState,
  workload: Workload,
  pods: readonly PodRecord[],
): Draft<typeof pendingPods>[] {
  return alikeIn(pods.filter(isWaiting), ({ spec }) => spec)
    .slice(0, mostEntries)
    .map((alike) => ({
      ...sampleOf(alike),
      since: alike.flatMap(({ createdAt }) => createdAt ?? []).sort()[0] ?? null,
      groups: [],
      schedulerMessage: null,
      closedBy: [],
      fixes: [],
      prospects: [],
      notJudged: [],
      ...diagnose(state, workload, podAsWorkload(workload, alike[0])),
    }));
}

function diagnose(
  state: ClusterState,
  workload: Workload,
  pod: Workload,
): Pick<Draft<typeof pendingPods>, 'why' | 'obstacles' | 'fix' | 'fixYaml'> {
  const eligible = placementOf(state).eligibleCount(pod);
  const refusals = nodeGroupsOf(state)
    .flatMap((group) => judgeGroup(state, pod, group).map((part) => ({ ...part, group })))
    .filter(({ verdict }) => !verdict.schedulable)
    .sort((a, b) => distance(a.verdict) - distance(b.verdict) || b.count - a.count);
  const blocked = refusals.filter(({ verdict }) => verdict.fit === 'blocked');
  const nearest = blocked[0]?.verdict;
  // A daemon pod is tied to one node, so room for its template elsewhere says nothing.
  const outdated = !isDaemonSet(workload) && placementOf(state).eligibleCount(workload) > 0;
  const fix = eligible === 0 && !outdated && nearest ? narrowestTolerations(nearest) : [];
  const why = (): Reason => {
    if (eligible > 0) return reason('pending_not_by_taints', { count: eligible });
    if (outdated) return reason('pending_outdated');
    if (nearest) return reason(willPass(nearest) ? 'pending_blocked_for_now' : 'pending_blocked');
    return reason(refusals.length > 0 ? 'pending_not_selected' : 'pending_no_nodes');
  };
  return {
    why: why(),
    obstacles: (nearest || eligible > 0 ? blocked : refusals)
      .slice(0, mostEntries)
      .map(({ group, count, verdict }) => ({
        group: groupView(group),
        nodeCount: count,
        blockers: verdict.blockers,
      })),
    fix,
    // Kubernetes reads YAML 1.1, in which an unquoted `on` or `yes` is no string.
    fixYaml: fix.length > 0 ? stringify({ tolerations: fix }, { compat: 'yaml-1.1' }) : null,
  };
}

function willPass({ blockers }: Verdict): boolean {
  return blockers.some(({ type, taint }) => type === 'cordon' || (taint && !isDedicated(taint)));
}

/** Tolerating a cordon or a sick node is the last resort, however few tolerations it takes. */
function distance(verdict: Verdict): number {
  return verdict.blockers.length + (willPass(verdict) ? 1000 : 0);
}
