import type { HarmCounts, OutcomeCounts, PlanInput } from '@taintdeck/contract';
import type { EvictOnce, NodeChoice, Plan, Rehearsal, Snippet, Step, Warning } from '@taintdeck/planning';
import type { ClusterImpact, ClusterState, HarmGrowth, Reason, WorkloadName } from '@taintdeck/scheduling';

export interface StoredPlan extends Plan {
  /** The request, for a fresh preview. Null for a reversal. */
  readonly input: PlanInput | null;
}

/** By cluster id. Where a cluster or node is missing, its labels at creation count. */
export type States = ReadonlyMap<string, ClusterState>;

export interface ClusterPreview {
  readonly impact: ClusterImpact;
  readonly warnings: readonly Warning[];
  readonly blockers: readonly Warning[];
  readonly snippets: readonly Snippet[];
  readonly rehearsal?: Rehearsal;
}

/** Kept by namespace, so that each reader can be shown their share without loading the preview. */
export interface ClusterSummary {
  readonly changes: readonly { readonly namespace: string | null; readonly text: string }[];
  readonly complete: boolean;
  readonly unknown: readonly Reason[];
  readonly observedAt: string | null;
  readonly drainStuck: boolean;
  /** Whether the preview has blockers. A released plan has it only where that is so. */
  readonly blocked?: boolean;
  readonly counts: readonly (HarmCounts & { readonly namespace: string })[];
  /** A plan of an earlier release has none. */
  readonly outcomes?: readonly (OutcomeCounts & { readonly namespace: string })[];
  /** What approval goes by: see `agreedHarm`. Without it, `counts`. */
  readonly agreed?: Gravity;
  /** How many evictions beyond those shown this cluster has taken of the plan's `maxEvictions`. */
  readonly extraEvictions?: number;
}

interface Gravity {
  readonly complete: boolean;
  readonly counts: readonly HarmCounts[];
}

export interface WorkloadAftermath extends WorkloadName {
  readonly status: 'pending' | 'terminating' | 'missing' | 'starting' | 'not-evicted' | 'idle' | 'ready';
  readonly ready: number;
  readonly pending: number;
  readonly why: Reason | null;
}

export interface Aftermath {
  readonly asOf: string;
  readonly settled: boolean;
  readonly unknown: Reason | null;
  readonly workloads: readonly WorkloadAftermath[];
}

export interface DrainProgress {
  readonly deadline: string;
  readonly remaining: number;
  readonly waitingOn: readonly { namespace: string; pod: string; node: string; reason: Reason }[];
  readonly moved: readonly EvictedPod[];
  /** Stored before they are sent, and kept until their fate is known. */
  readonly intended?: readonly IntendedEviction[];
  readonly evictOnce?: EvictOnce;
}

export interface IntendedEviction extends EvictedPod {
  readonly node: string;
}

export interface EvictedPod {
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
  readonly at: string;
}

/** What a plan does in one cluster. */
export interface ClusterPlan {
  readonly clusterId: string;
  readonly clusterName: string;
  readonly keys: readonly string[];
  readonly summary: ClusterSummary;
  readonly choices: readonly NodeChoice[];
  readonly growth: HarmGrowth | null;
  readonly drain: DrainProgress | null;
  readonly active: boolean;
  readonly assessedAt: Date | null;
  readonly aftermath: Aftermath | null;
  readonly watchedSince: Date | null;
}

export interface PreviewedClusterPlan extends ClusterPlan {
  readonly preview: ClusterPreview;
}

export interface Contents {
  readonly clusterPlans: readonly PreviewedClusterPlan[];
  readonly steps: readonly Step[];
}

export interface WholePlan extends Contents {
  readonly plan: StoredPlan;
  /** The other plans that came of the same request. */
  readonly family: readonly Plan[];
}
