// An entry point of its own, so that the web app does not load the YAML writer.
import {
  groupBy,
  isDedicated,
  evaluateGroup,
  nodeGroupsOf,
  podAsWorkload,
  type ClusterState,
  type Diagnosis,
  type PodRecord,
  type Toleration,
  type Verdict,
} from '@taintdeck/scheduling';
import { stringify } from 'yaml';
import type { pendingPods } from '../operations/workloads';
import type { Draft } from '../shape';
import { groupView } from './group-view';

export type PendingDraft = Draft<typeof pendingPods>;
export type AlikePods = readonly [PodRecord, ...PodRecord[]];

const namesShown = 10;
const mostObstacles = 20;

/** The pods of one workload that one diagnosis holds for, the most numerous first. */
export function alikeWaiting(pods: readonly PodRecord[]): AlikePods[] {
  const likeness = ({ name, spec, labels, details }: PodRecord): string => {
    // An ephemeral volume's claim is named after its pod.
    const ownClaim = spec.constraints?.volumes?.some(({ type }) => type === 'ephemeral');
    return JSON.stringify([spec, labels, details?.nominatedNode, ownClaim && name]);
  };
  return [...groupBy(pods, likeness).values()].sort((a, b) => b.length - a.length);
}

/** `diagnosis` is that of the first pod. `closedBy` is left empty, for a server to fill from History. */
export function describePending(state: ClusterState, pods: AlikePods, diagnosis: Diagnosis): PendingDraft {
  const { why, groups, schedulerMessage, prospects, notJudged } = diagnosis;
  const fixes = diagnosis.fixes.map((fix) => ({ ...fix, yaml: yamlOf(fix.tolerations) }));
  return {
    podCount: pods.length,
    pods: pods.slice(0, namesShown).map(({ name }) => name),
    since: pods.flatMap(({ createdAt }) => createdAt ?? []).sort()[0] ?? null,
    why,
    obstacles: refusalsOf(state, pods[0]),
    fix: fixes[0]?.tolerations ?? [],
    fixYaml: fixes[0]?.yaml ?? null,
    groups: groups.map(({ group, allowed, fitting, obstacles }) => ({
      group: groupView(group),
      allowedNodeCount: allowed,
      fittingNodeCount: fitting,
      obstacles,
    })),
    schedulerMessage,
    closedBy: [],
    fixes,
    prospects,
    notJudged,
  };
}

function yamlOf(tolerations: readonly Toleration[]): string | null {
  // Kubernetes reads YAML 1.1, in which an unquoted `on` or `yes` is no string.
  return tolerations.length > 0 ? stringify({ tolerations }, { compat: 'yaml-1.1' }) : null;
}

function refusalsOf(state: ClusterState, pod: PodRecord): PendingDraft['obstacles'] {
  const workload = podAsWorkload(pod);
  const parts = nodeGroupsOf(state)
    .flatMap((group) => evaluateGroup(state, workload, group).map((part) => ({ group, ...part })))
    .sort((a, b) => distance(a.verdict) - distance(b.verdict) || b.count - a.count);
  const selected = parts.filter(({ verdict }) => verdict.fit !== 'not-selected');
  return (selected.length > 0 ? selected : parts)
    .filter(({ verdict }) => !verdict.schedulable)
    .slice(0, mostObstacles)
    .map(({ group, count, verdict }) => ({
      group: groupView(group),
      nodeCount: count,
      blockers: verdict.blockers,
    }));
}

/** A cordon or a sick node is the furthest miss, however few tolerations it would take. */
function distance({ blockers }: Verdict): number {
  const willPass = blockers.some(({ type, taint }) => type === 'cordon' || (taint && !isDedicated(taint)));
  return blockers.length + (willPass ? 1000 : 0);
}
