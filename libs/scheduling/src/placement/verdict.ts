import type { Reason, Taint, UnmodelledFeature } from '../model';
import type { EffectiveToleration } from '../tolerations/additions';

export type Fit = 'fits' | 'discouraged' | 'evicted-later' | 'blocked' | 'not-selected';

export interface Blocker {
  readonly type:
    'taint' | 'cordon' | 'node-name' | 'node-selector' | 'node-affinity' | 'runtime-class' | 'admission';
  readonly taint?: Taint;
  readonly reason: Reason;
  /** Why the toleration with this taint's key does not match it, where there is one. */
  readonly nearMiss?: Reason;
}

/** A taint and the first toleration that matches it, which is the one that Kubernetes goes by. */
export interface Match extends EffectiveToleration {
  readonly taint: Taint;
}

export interface DaemonSetDecision {
  readonly shouldRun: boolean;
  readonly shouldContinueRunning: boolean;
}

export interface Verdict {
  /** A new pod can be placed here; for a DaemonSet, its controller would create one. Capacity plays no part. */
  readonly schedulable: boolean;
  /** Every one, where the scheduler reports only the first. */
  readonly blockers: readonly Blocker[];
  readonly matches: readonly Match[];
  /** For a pod that is on the node: 0 is at once, null is never. */
  readonly evictedAfterSeconds: number | null;
  /** Untolerated PreferNoSchedule taints. Empty where the scheduler has no choice of node. */
  readonly discouragedBy: readonly Taint[];
  readonly daemonSet: DaemonSetDecision | null;
  /** What could still rule the node out. Empty when it is ruled out already. */
  readonly unmodelled: readonly UnmodelledFeature[];
  readonly notes: readonly Reason[];
  readonly fit: Fit;
}
