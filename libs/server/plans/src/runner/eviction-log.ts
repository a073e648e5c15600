import type { Clock } from '@taintdeck/platform';
import type { ClusterState, PodOnNode } from '@taintdeck/scheduling';
import type { DrainProgress, EvictedPod, IntendedEviction } from '../store/plan-model';

/** A pod that is merely gone says nothing of who removed it, once others have had this long to. */
const absenceProvesMs = 300_000;

type Stored = Pick<DrainProgress, 'moved' | 'intended'>;

/** The pods that a drain has moved, and those that it may have: their evictions were stored, and never answered. */
export class EvictionLog {
  private readonly moved: EvictedPod[];
  private inDoubt: IntendedEviction[];

  constructor(
    earlier: Stored | null,
    private readonly clock: Clock,
  ) {
    this.moved = [...(earlier?.moved ?? [])];
    this.inDoubt = [...(earlier?.intended ?? [])];
  }

  get hasDoubts(): boolean {
    return this.inDoubt.length > 0;
  }

  /** What must be on record before these pods are asked for. */
  before(round: readonly PodOnNode[]): Stored {
    const others = this.inDoubt.filter(({ uid }) => !round.some((pod) => pod.uid === uid));
    return { moved: [...this.moved], intended: [...others, ...round.map((pod) => this.intentOf(pod))] };
  }

  evicted(pod: PodOnNode): void {
    this.inDoubt = this.inDoubt.filter(({ uid }) => uid !== pod.uid);
    this.credit(this.intentOf(pod));
  }

  unanswered(pod: PodOnNode): void {
    if (!this.inDoubt.some(({ uid }) => uid === pod.uid)) this.inDoubt.push(this.intentOf(pod));
  }

  /** Takes a state that is newer than every unanswered eviction, and gives those that went through. */
  resolveDoubts(state: ClusterState): IntendedEviction[] {
    const evicted = this.inDoubt.splice(0).filter((intent) => {
      const pod = state.podsOn(intent.node).find(({ uid }) => uid === intent.uid);
      return pod
        ? pod.terminating && pod.disruptionReason === 'EvictionByEvictionAPI'
        : this.clock.now().getTime() - Date.parse(intent.at) < absenceProvesMs;
    });
    for (const intent of evicted) this.credit(intent);
    return evicted;
  }

  private credit({ namespace, name, uid, at }: EvictedPod): void {
    this.moved.push({ namespace, name, uid, at });
  }

  private intentOf({ namespace, pod: name, uid, node }: PodOnNode): IntendedEviction {
    return { namespace, name, uid, node, at: this.clock.now().toISOString() };
  }
}
