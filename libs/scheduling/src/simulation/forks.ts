import { kept } from '../kept';
import type { ClusterState, PodRecord } from '../model';
import { priorityOf } from '../occupancy/incoming-pod';
import { Occupancy } from '../occupancy/occupancy';
import { holdsDeletedPods } from '../platforms/node-roles';
import { isWaiting } from '../pod-facts';
import type { Batch, BoundPod } from './batch';

/** The cluster once the pods are deleted. */
export class Forks {
  /** By UID. A pod on an unreachable node stays, as Terminating. */
  private readonly revised = new Map<string, PodRecord | null>();
  private readonly emptied: ReadonlySet<string>;
  private readonly lenient = new Map<number, Occupancy>();
  private readonly nominees: readonly BoundPod[];

  constructor(
    private readonly state: ClusterState,
    deleted: readonly BoundPod[],
  ) {
    for (const { pod } of deleted)
      this.revised.set(pod.uid, this.isStuck(pod) ? { ...pod, terminating: true } : null);
    this.emptied = new Set(deleted.map(({ node }) => node.name));
    this.nominees = state.unboundPods().flatMap((pod) => {
      const node = isWaiting(pod) ? state.node(pod.details?.nominatedNode ?? '') : undefined;
      return node ? [{ pod, node }] : [];
    });
  }

  /** Pods that were Terminating already are still there, and nominated ones have arrived. */
  atWorst(): Occupancy {
    const occupancy = new Occupancy(
      this.state,
      (pod) => this.revise(pod),
      (name) => this.emptied.has(name),
    );
    for (const { pod, node } of this.nominees) occupancy.add(pod, node);
    return occupancy;
  }

  /** Every Terminating pod that can end has ended, and so has every pod below the priority. Not to be changed. */
  atBest(priority: number): Occupancy {
    const leaves = (pod: PodRecord): boolean => this.isEnding(pod) || priorityOf(this.state, pod) < priority;
    return kept(
      this.lenient,
      priority,
      () => new Occupancy(this.state, (pod) => (leaves(pod) ? undefined : this.revise(pod))),
    );
  }

  /** Whether no pod is about to end, and no deleted one can draw a replacement while it is Terminating. */
  isBestAsWorst(batches: readonly Batch[]): boolean {
    const { state } = this;
    return (
      this.nominees.length === 0 &&
      batches.every(
        ({ incoming, region }) =>
          !incoming.constraints.podAffinity &&
          ![
            ...state.podsIn(incoming.pod.namespace),
            ...region.nodes.flatMap(({ name }) => state.podsOn(name)),
          ].some((pod) => this.isEnding(pod)),
      )
    );
  }

  private revise(pod: PodRecord): PodRecord | undefined {
    const revised = this.revised.get(pod.uid);
    return revised === undefined ? pod : (revised ?? undefined);
  }

  private isEnding(pod: PodRecord): boolean {
    return pod.terminating && !this.isStuck(pod);
  }

  private isStuck({ nodeName }: PodRecord): boolean {
    const node = this.state.node(nodeName ?? '');
    return node !== undefined && holdsDeletedPods(node);
  }
}
