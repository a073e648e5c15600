import type { Labels, Reason, Subject } from '@taintdeck/scheduling';
import type { EditableFields } from '../fields/fields';
import type { Intent } from '../fields/intent';
import type { Consent, Maintenance, NodePhase, Rolling, Run } from './maintenance';

export const planStatuses = [
  'planned',
  'awaiting_approval',
  'scheduled',
  'applying',
  'paused',
  'applied',
  'partly_applied',
  'failed',
  'stale',
  'cancelled',
] as const;
export type PlanStatus = (typeof planStatuses)[number];

export type StepStatus = 'pending' | 'applied' | 'unchanged' | 'conflict' | 'failed' | 'skipped';

export interface Person {
  readonly type: string;
  readonly id: string;
  readonly name: string;
  readonly owner?: string;
  readonly principalId: string;
}

export interface Approval {
  readonly decision: 'approved' | 'rejected' | 'break-glass';
  readonly by: Person;
  readonly at: string;
  readonly comment: string | null;
}

export interface Method {
  readonly strategy: 'direct' | 'drain' | 'evacuate';
  readonly consent?: Consent;
  readonly drainTimeoutSeconds: number;
  readonly fenceFirst: boolean;
  /** Over all clusters. Without it, no more than the preview showed. */
  readonly maxEvictions?: number | undefined;
  readonly waves?: { readonly canary: number; readonly size?: number; readonly pauseSeconds: number };
  readonly rolling?: Rolling;
}

export const directly: Method = { strategy: 'direct', drainTimeoutSeconds: 600, fenceFirst: false };

export interface Plan {
  readonly id: string;
  readonly status: PlanStatus;
  readonly reason: string;
  readonly origin: 'edit' | 'revert' | 'expiry' | 'undo' | 'rule';
  /** The name of the enforced rule that made it. */
  readonly poolRule: string | null;
  readonly sourcePlanId: string | null;
  readonly sourceChangeId: string | null;
  /** A reversal that cannot take everything back. Its warnings say what stays. */
  readonly leavesSome: boolean;
  readonly method: Method;
  readonly author: Person;
  /** The `principalId` of each other person who wrote or refreshed its request. */
  readonly writers: readonly string[];
  readonly appliedBy: Person | null;
  readonly approval: Approval | null;
  readonly approvalReasons: readonly Reason[];
  readonly outcome: Reason | null;
  readonly run: Run | null;
  readonly startAt: Date | null;
  readonly wave: number;
  readonly waveCount: number;
  /** Nothing is done until then: the start of a scheduled plan, the end of a pause between waves, or a window. */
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
  readonly before: EditableFields;
  readonly after: EditableFields;
}

export interface Written extends Transition {
  /** False while a write that got no answer may or may not have gone through. */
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
  /** These two are null unless the plan is a rolling one. */
  readonly phase: NodePhase | null;
  readonly maintenance: Maintenance | null;
  readonly finishedAt: Date | null;
}

export function personOf({ type, id, name, owner, principalId }: Person): Person {
  return { type, id, name, owner, principalId };
}

export function writersOf({ author, writers }: Plan): string[] {
  return [...new Set([author.principalId, ...writers])];
}

export const waitingStatuses: PlanStatus[] = ['planned', 'awaiting_approval'];

export function isWaiting({ status }: Pick<Plan, 'status'>): boolean {
  return waitingStatuses.includes(status);
}

export function isUnderWay({ status }: Pick<Plan, 'status'>): boolean {
  return status === 'applying' || status === 'paused';
}

/** As opposed to a colleague's review of a plan that no rule held back. What has run stays bound after a lapse. */
export function restsOnApproval({ approval, approvalReasons, appliedAt }: Plan): boolean {
  return approval ? approvalReasons.length > 0 : appliedAt !== null && approvalReasons.some(isLapse);
}

/** Among a plan's `approvalReasons`, the note that it has lost an approval. */
export function isLapse({ code }: Reason): boolean {
  return code === 'approval_lapsed' || code === 'approval_outgrown';
}

/** What an apply or a retry has yet to do. */
export function isOutstanding({ status, finishedAt }: Step): boolean {
  return finishedAt === null || status === 'failed' || status === 'skipped';
}

export function stepsOf({ clusterId }: Pick<Step, 'clusterId'>, steps: readonly Step[]): Step[] {
  return steps.filter((step) => step.clusterId === clusterId);
}
