import type { ClusterState, PodOnNode } from '@taintdeck/scheduling';
import type { DrainProgress, EvictedPod, IntendedEviction } from '../store/plan-model';

/** A pod that is merely gone says nothing of who removed it, once others have had this long to. */
const absenceProvesMs = 300_000;

type Stored = Pick<DrainProgress, 'moved' | 'intended'>;

/** The pods that a drain has moved, and those that it may have: their evictions were stored, and never answered. */
export class EvictionLedger {
  private readonly moved: EvictedPod[];
  private inDoubt: IntendedEviction[];

  constructor(earlier: Stored | null) {
    this.moved = [...(earlier?.moved ?? [])];
    this.inDoubt = [...(earlier?.intended ?? [])];
  }

  get hasDoubts(): boolean {
    return this.inDoubt.length > 0;
  }

  /** What must be on record before these pods are asked for. */
  before(round: readonly PodOnNode[]): Stored {
    const others = this.inDoubt.filter(({ uid }) => !round.some((pod) => pod.uid === uid));
    return { moved: [...this.moved], intended: [...others, ...round.map(intentOf)] };
  }

  evicted(pod: PodOnNode): void {
    this.inDoubt = this.inDoubt.filter(({ uid }) => uid !== pod.uid);
    this.credit(intentOf(pod));
  }

  unanswered(pod: PodOnNode): void {
    if (!this.inDoubt.some(({ uid }) => uid === pod.uid)) this.inDoubt.push(intentOf(pod));
  }

  /** Takes a state that is newer than every unanswered eviction. */
  settleDoubts(state: ClusterState): void {
    for (const intent of this.inDoubt.splice(0)) {
      const pod = state.podsOn(intent.node).find(({ uid }) => uid === intent.uid);
      const evicted = pod
        ? pod.terminating && pod.disruptionReason === 'EvictionByEvictionAPI'
        : Date.now() - Date.parse(intent.at) < absenceProvesMs;
      if (evicted) this.credit(intent);
    }
  }

  private credit({ namespace, name, uid, at }: EvictedPod): void {
    this.moved.push({ namespace, name, uid, at });
  }
}

function intentOf({ namespace, pod: name, uid, node }: PodOnNode): IntendedEviction {
  return { namespace, name, uid, node, at: new Date().toISOString() };
}
