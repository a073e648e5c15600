import { keysAndEffects } from '@taintdeck/planning';
import {
  evictionOf,
  type ClusterSettings,
  type ClusterState,
  type PodRecord,
  type Taint,
} from '@taintdeck/scheduling';
import { draftChange, type ChangeDraft } from '../records/change-record';
import { taintIdOf, type NodeVersion } from '../records/versions';

export interface EvictedPod {
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
  readonly at: string;
}

export interface DrainedPod extends Omit<EvictedPod, 'at'> {
  readonly node: string;
}

interface Departure {
  readonly pod: PodRecord;
  readonly at: number;
  readonly nodeThen: NodeVersion | undefined;
}

/** A pod's deletion can be seen before the taint that caused it, because each has its own watch. */
const settleMs = 400;

/** Links the pods that a taint deleted to the change that added that taint. */
export class EvictionTracker {
  private departures: Departure[] = [];

  constructor(private readonly nodeOf: (name: string) => NodeVersion | undefined) {}

  /** Call once per pod, when it is first seen to be going. */
  noteDeparture(pod: PodRecord, at: number): void {
    if (pod.nodeName !== null) this.departures.push({ pod, at, nodeThen: this.nodeOf(pod.nodeName) });
  }

  /** For pods that were listed again, so that their deletions were missed. A taint of unknown time explains none. */
  noteDeparturesBetween(before: ClusterState, after: ClusterState, at: number): void {
    for (const { name, taints } of before.nodes) {
      const evicting = taints.filter(({ effect }) => effect === 'NoExecute');
      const origins = evicting.map((taint) => this.nodeOf(name)?.taintOrigins[taintIdOf(taint)]);
      if (origins.length === 0 || !origins.every((origin) => origin?.exact)) continue;
      for (const pod of before.podsOn(name).filter(({ terminating }) => !terminating)) {
        const listed = after.podsOn(name).find(({ uid }) => uid === pod.uid);
        if (!listed || listed.terminating) this.noteDeparture(listed ?? pod, at);
      }
    }
  }

  /** One record for each node and taint. */
  takeRecords(now: number, settings: ClusterSettings, stamp: () => string): ChangeDraft[] {
    const due = this.departures.filter(({ at }) => now - at >= settleMs);
    this.departures = this.departures.slice(due.length);
    const groups = new Map<string, { node: NodeVersion; taint: Taint; pods: EvictedPod[] }>();
    for (const { pod, at, nodeThen } of due) {
      const nodeNow = mayOutrunTaint(pod) ? this.nodeOf(pod.nodeName ?? '') : undefined;
      const cause = causeOf(pod, nodeThen, settings) ?? causeOf(pod, nodeNow, settings);
      if (!cause) continue;
      const key = `${cause.node.name} ${taintIdOf(cause.taint)}`;
      const group = groups.get(key) ?? { ...cause, pods: [] };
      group.pods.push({
        namespace: pod.namespace,
        name: pod.name,
        uid: pod.uid,
        at: new Date(at).toISOString(),
      });
      groups.set(key, group);
    }
    return [...groups.values()].map(({ node, taint, pods }) => {
      const origin = node.taintOrigins[taintIdOf(taint)];
      return draftChange(
        'evictions',
        { kind: 'Node', namespace: null, name: node.name },
        {
          ...keysAndEffects([taint]),
          uid: node.uid,
          refersTo: origin?.changeId ?? null,
          planId: origin?.planId ?? null,
          details: { pods },
          at: stamp(),
        },
      );
    });
  }
}

/** Any other pod that went before its node's taint was seen was deleted by somebody else. */
function mayOutrunTaint({ disruptionReason, owner }: PodRecord): boolean {
  return disruptionReason === 'DeletionByTaintManager' || owner?.kind === 'DaemonSet';
}

function causeOf(
  pod: PodRecord,
  node: NodeVersion | undefined,
  settings: ClusterSettings,
): { node: NodeVersion; taint: Taint } | null {
  if (!node) return null;
  const { taint, toleration, afterSeconds } = evictionOf(node.taints, pod.spec.tolerations, settings);
  // The DaemonSet controller may be quicker than the eviction controller, and leaves no condition.
  const byTaint =
    pod.disruptionReason === 'DeletionByTaintManager' ||
    (pod.disruptionReason === null && afterSeconds === 0);
  if (!taint || !byTaint) return null;
  return { node, taint: toleration ? (timerStarter(pod, node, settings) ?? taint) : taint };
}

/** A running timer is never moved, so it belongs to the taints that the pod met first. */
function timerStarter(pod: PodRecord, node: NodeVersion, settings: ClusterSettings): Taint | null {
  const bound = Date.parse(pod.scheduledAt ?? pod.createdAt ?? '') || 0;
  const metAt = (taint: Taint): number =>
    Math.max(bound, Date.parse(node.taintOrigins[taintIdOf(taint)]?.since ?? '') || 0);
  for (const instant of node.taints.map(metAt).sort((a, b) => a - b)) {
    const met = node.taints.filter((taint) => metAt(taint) <= instant);
    const { taint, afterSeconds } = evictionOf(met, pod.spec.tolerations, settings);
    if (afterSeconds !== null) return taint;
  }
  return null;
}
