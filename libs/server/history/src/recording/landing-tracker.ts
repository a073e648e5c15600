import {
  subjectKey,
  subjectOf,
  taintsMissingFrom,
  tolerates,
  type ClusterState,
  type NodeRecord,
  type PodRecord,
  type Taint,
} from '@taintdeck/scheduling';
import { draftChange, type ChangeDraft } from '../records/change-record';
import {
  followedMs,
  liftedTaints,
  mostLandings,
  type LandedWorkload,
  type LandingDetails,
  type LandingWindow,
  type StoredLift,
} from '../records/landings';
import { taintIdOf, type NodeVersion } from '../records/versions';

interface Lift extends LandingWindow {
  readonly changeId: string;
  readonly node: string;
  readonly uid: string | null;
  /** The earliest that it can have happened. */
  readonly at: string;
  /** Those that are still off the node. */
  taints: readonly Taint[];
  readonly workloads: Set<string>;
  podsUnseen: boolean;
}

/** Pods and nodes have a watch each, so a pod can be seen to land this long before its taint is seen to go. */
const watchLagMs = 30_000;
/** A new pod can also be seen before its owner. */
const settleMs = 400;

/** Links the workloads that a taint had kept off a node to the change that lifted that taint. */
export class LandingTracker {
  private readonly lifts = new Map<string, Lift[]>();
  private arrivals: { readonly pod: PodRecord; readonly lift: Lift; readonly seenAt: number }[] = [];
  /** Their nodes may have pods that were not seen to arrive. */
  private readonly toSearch = new Set<Lift>();

  constructor(stored: readonly StoredLift[]) {
    for (const { annotations, ...change } of stored) {
      const lift = this.open(change, change.window);
      for (const { workloads = [], podsUnseen, endedAt } of annotations) {
        for (const workload of workloads) lift.workloads.add(subjectKey(workload));
        if (podsUnseen) lift.podsUnseen = true;
        if (endedAt) this.close(lift);
      }
    }
  }

  /** Returns the change as it is to be stored: one that lifts a taint says for how long its node is followed. */
  follow(change: ChangeDraft, previous: NodeVersion | undefined): ChangeDraft {
    const taints = liftedTaints(change);
    if (taints.length === 0) return change;
    const added = taints.map(
      (taint) => Date.parse(previous?.taintOrigins[taintIdOf(taint)]?.since ?? '') || 0,
    );
    const from = Math.max(Date.parse(change.earliestAt ?? change.at) - watchLagMs, ...added);
    const landings: LandingWindow = {
      from: new Date(from).toISOString(),
      until: new Date(Date.parse(change.at) + followedMs).toISOString(),
    };
    this.open(change, landings);
    return { ...change, details: { ...(change.details as object), landings } };
  }

  /** The records that end the lifts of a node that has gone, or that has their taints back. */
  seeNode(name: string, node: NodeRecord | undefined, at: string): ChangeDraft[] {
    return (this.lifts.get(name) ?? []).flatMap((lift) => {
      const off = node?.uid === lift.uid ? taintsMissingFrom(lift.taints, node.taints) : [];
      if (off.length > 0) {
        lift.taints = off;
        return [];
      }
      this.close(lift);
      return at < lift.until ? [recordOf(lift, { endedAt: at }, at)] : [];
    });
  }

  /** Call once per pod, when it is first seen on a node. */
  seeBinding(pod: PodRecord, seenAt: number): void {
    for (const lift of this.lifts.get(pod.nodeName ?? '') ?? []) this.arrivals.push({ pod, lift, seenAt });
  }

  /** Pods were listed, so their bindings were not seen. */
  seePodList(): void {
    for (const lift of this.all()) this.toSearch.add(lift);
  }

  /** `podsUnseen`: a pod may have come and gone unnoticed since the last call. */
  takeRecords(state: ClusterState, now: number, podsUnseen: boolean, stamp: () => string): ChangeDraft[] {
    const due = this.arrivals.filter(({ seenAt }) => now - seenAt >= settleMs);
    this.arrivals = this.arrivals.slice(due.length);
    const found = [...this.toSearch].flatMap((lift) =>
      state
        .podsOn(lift.node)
        .filter(({ scheduledAt }) => Date.parse(scheduledAt ?? '') > Date.parse(lift.from))
        .map((pod) => ({ pod, lift })),
    );
    this.toSearch.clear();
    const news = new Map<Lift, LandingDetails>();
    for (const { pod, lift } of [...found, ...due]) {
      const landed = landingOf(pod, lift, state);
      if (!landed || lift.workloads.has(subjectKey(landed)) || lift.workloads.size >= mostLandings) continue;
      lift.workloads.add(subjectKey(landed));
      news.set(lift, { workloads: [...(news.get(lift)?.workloads ?? []), landed] });
    }
    for (const lift of this.all()) {
      if (Date.parse(lift.until) < now) this.close(lift);
      else if (podsUnseen && !lift.podsUnseen) {
        lift.podsUnseen = true;
        news.set(lift, { ...news.get(lift), podsUnseen });
      }
    }
    return [...news].map(([lift, details]) => recordOf(lift, details, stamp()));
  }

  private all(): Lift[] {
    return [...this.lifts.values()].flat();
  }

  private open(change: Omit<StoredLift, 'window' | 'annotations'>, window: LandingWindow): Lift {
    const { id: changeId, name: node, uid } = change;
    const taints = liftedTaints(change);
    const at = change.earliestAt ?? change.at;
    const lift = {
      ...window,
      changeId,
      node,
      uid,
      at,
      taints,
      workloads: new Set<string>(),
      podsUnseen: false,
    };
    const earlier = this.lifts.get(node) ?? [];
    // A taint that was put back and lifted again belongs to the later change.
    for (const other of earlier) other.taints = taintsMissingFrom(other.taints, taints);
    this.lifts.set(node, [...earlier, lift]);
    this.toSearch.add(lift);
    return lift;
  }

  private close(lift: Lift): void {
    const others = this.lifts.get(lift.node)?.filter((other) => other !== lift) ?? [];
    if (others.length > 0) this.lifts.set(lift.node, others);
    else this.lifts.delete(lift.node);
    this.toSearch.delete(lift);
  }
}

function landingOf(pod: PodRecord, lift: Lift, state: ClusterState): LandedWorkload | null {
  const bound = Date.parse(pod.scheduledAt ?? pod.createdAt ?? lift.at);
  if (pod.mirror || bound > Date.parse(lift.until)) return null;
  const workload = state.workloadOf(pod);
  // A pod that names its node skips the scheduler, so only NoExecute keeps it off.
  const namesNode = workload.specSource === 'template' && workload.spec.nodeName !== null;
  const scheduled = pod.scheduledAt !== null && !namesNode;
  const taints = lift.taints.filter(
    (taint) =>
      (scheduled || taint.effect === 'NoExecute') &&
      !pod.spec.tolerations.some((toleration) => tolerates(toleration, taint, state.settings)),
  );
  if (taints.length === 0) return null;
  const { kind, namespace, name } = workload;
  // Kubernetes dates a binding to the second.
  const at = new Date(Math.max(bound, Date.parse(lift.at))).toISOString();
  return { kind, namespace, name, pod: pod.name, at, taints };
}

function recordOf({ node, uid, changeId }: Lift, details: LandingDetails, at: string): ChangeDraft {
  const subject = subjectOf({ kind: 'Node', name: node });
  return draftChange('landings', subject, { uid, refersTo: changeId, details, at });
}
