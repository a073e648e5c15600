import type { HarmCounts, PlanInput, PlanSnippet, planStatuses } from '@taintdeck/contract';
import type { Facets } from '@taintdeck/planning';
import type { ClusterImpact, HarmGrowth, Labels, Reason, Subject, WorkloadName } from '@taintdeck/scheduling';
import type { Intent } from './intent/intent';

export type PlanStatus = (typeof planStatuses)[number];

export type StepStatus = 'pending' | 'applied' | 'unchanged' | 'conflict' | 'failed' | 'skipped';

export interface Person {
  readonly type: string;
  readonly id: string;
  readonly name: string;
  readonly principalId: string;
}

export interface Approval {
  readonly decision: 'approved' | 'rejected' | 'break-glass';
  readonly by: Person;
  readonly at: string;
  readonly comment: string | null;
}

export type Method = Pick<PlanInput, 'strategy' | 'drainTimeoutSeconds' | 'fenceFirst' | 'waves'>;

export interface Plan {
  readonly id: string;
  readonly status: PlanStatus;
  readonly reason: string;
  readonly origin: 'edit' | 'revert' | 'expiry' | 'undo';
  readonly sourcePlanId: string | null;
  readonly sourceChangeId: string | null;
  readonly input: PlanInput | null;
  readonly method: Method;
  readonly author: Person;
  readonly appliedBy: Person | null;
  readonly approval: Approval | null;
  readonly approvalReasons: readonly Reason[];
  readonly outcome: Reason | null;
  readonly wave: number;
  readonly waveCount: number;
  readonly nextWaveAt: Date | null;
  readonly expiresAt: Date | null;
  readonly expiryStatus: 'unarmed' | 'scheduled' | 'started' | 'cancelled' | null;
  readonly expiryPlanId: string | null;
  readonly createdAt: Date;
  readonly updatedAt: Date;
  readonly appliedAt: Date | null;
  readonly finishedAt: Date | null;
}

export interface Transition {
  readonly before: Facets;
  readonly after: Facets;
}

export interface Written extends Transition {
  /** False from just before a write is sent until its result is known. */
  readonly certain: boolean;
  /** The fence is on the node, and the final taint may not be. */
  readonly fenced: boolean;
}

export interface Step {
  readonly position: number;
  readonly clusterId: string;
  readonly wave: number;
  readonly subject: Subject;
  readonly uid: string;
  readonly pool: string | null;
  readonly labels: Labels;
  readonly intent: Intent;
  readonly planned: Transition;
  readonly written: Written | null;
  readonly status: StepStatus;
  readonly reason: Reason | null;
  readonly finishedAt: Date | null;
}

export interface Warning {
  readonly severity: 'error' | 'warning' | 'info';
  readonly subject: Subject | null;
  readonly count: number;
  readonly taint: string | null;
  readonly reason: Reason;
}

export interface PartPreview {
  readonly impact: ClusterImpact;
  readonly warnings: readonly Warning[];
  readonly blockers: readonly Warning[];
  readonly snippets: readonly Omit<PlanSnippet, 'cluster'>[];
}

/** Kept by namespace, so that each reader can be shown their share without loading the preview. */
export interface PartSummary {
  readonly changes: readonly { readonly namespace: string | null; readonly text: string }[];
  readonly complete: boolean;
  readonly unknown: readonly Reason[];
  readonly observedAt: string | null;
  readonly drainStuck: boolean;
  readonly counts: readonly (HarmCounts & { readonly namespace: string })[];
  /** What approval goes by, where that differs from `counts`: see `agreedHarm`. */
  readonly agreed?: Gravity;
}

export interface Gravity {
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

export interface NodeChoice {
  readonly selector?: string;
  readonly pool?: string;
}

export interface DrainProgress {
  readonly deadline: string;
  readonly remaining: number;
  readonly waitingOn: readonly { namespace: string; pod: string; node: string; reason: Reason }[];
  readonly moved: readonly EvictedPod[];
  /** Stored before they are sent, and kept until their fate is known. */
  readonly intended?: readonly IntendedEviction[];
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
export interface Part {
  readonly clusterId: string;
  readonly clusterName: string;
  readonly keys: readonly string[];
  readonly summary: PartSummary;
  readonly choices: readonly NodeChoice[];
  readonly growth: HarmGrowth | null;
  readonly drain: DrainProgress | null;
  readonly active: boolean;
  readonly judgedAt: Date | null;
  readonly aftermath: Aftermath | null;
  readonly watchedSince: Date | null;
}

export interface PreviewedPart extends Part {
  readonly preview: PartPreview;
}

export interface Contents {
  readonly parts: readonly PreviewedPart[];
  readonly steps: readonly Step[];
}

export interface WholePlan extends Contents {
  readonly plan: Plan;
}

export function personOf({ type, id, name, principalId }: Person): Person {
  return { type, id, name, principalId };
}

export function isWaiting({ status }: Plan): boolean {
  return status === 'planned' || status === 'awaiting_approval';
}

/** As opposed to a colleague's review of a plan that no rule held back. */
export function restsOnApproval({ approval, approvalReasons }: Plan): boolean {
  return approval !== null && approvalReasons.length > 0;
}

/** What an apply or a retry has yet to do. */
export function isOutstanding({ status, finishedAt }: Step): boolean {
  return finishedAt === null || status === 'failed' || status === 'skipped';
}

export function stepsOf({ clusterId }: Part, steps: readonly Step[]): Step[] {
  return steps.filter((step) => step.clusterId === clusterId);
}
