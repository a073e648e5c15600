import type { HarmGrowth, Reason } from '@taintdeck/scheduling';
import type { EditableFields } from '../fields/fields';
import type { Baseline, Ending, NodePhase, Wait } from '../plan/maintenance';
import type { Person, Plan, Step, Written } from '../plan/plan';

/** All that `transition` knows of a plan. */
export interface LoadedPlan extends Plan {
  readonly steps: readonly Step[];
  /** The clusters that have work in the present wave. */
  readonly running: readonly RunningCluster[];
  /** The other plans that came of the same request: its refreshes, reverts and expiries, and their sources. */
  readonly family: readonly Plan[];
}

export interface RunningCluster {
  readonly clusterId: string;
  /** Set when the harm was assessed on fresh state as the wave was handed out. */
  readonly assessedAt: Date | null;
}

/** A person or a token, with what their grants allow in the plan at hand. */
export interface Sender {
  readonly person: Person;
  /** The parameters by which a reason names them. */
  readonly named: Reason['params'];
  holds(role: 'edit' | 'admin'): boolean;
  /** The first change of the plan that this right of theirs does not cover. */
  lacks(right: 'edit' | 'approve'): Reason | null;
}

export interface ClusterGrowth {
  readonly clusterId: string;
  readonly growth: HarmGrowth | null;
}

export interface ApprovalCheck {
  /** By today's rules. */
  readonly approvalReasons: readonly Reason[];
  /** Names the approver, if rules or labels have changed since the approval and they could not give it now. */
  readonly approverBarred: Reason['params'] | null;
}

/** What was found on fresh state, just before a start. */
export interface StartCheck extends ApprovalCheck {
  /** An entry for each cluster that answered. */
  readonly assessed: readonly ClusterGrowth[];
  readonly unreachable: readonly { readonly clusterId: string; readonly fault: Reason }[];
  readonly blocked: boolean;
  /** It would give a workload a toleration that a pool rule has come to forbid. */
  readonly forbidden: Reason | null;
  /** Another request's expiry would undo part of this one. */
  readonly overlap: Reason | null;
  /** Another plan is working on one of its nodes. That may be over by a later start. */
  readonly held: Reason | null;
}

export interface StepResult {
  readonly position: number;
  /** `done` is as wanted, whoever made it so. `unfinished` only tells of a write, such as a holding taint. */
  readonly outcome: 'done' | 'conflict' | 'failed' | 'unfinished';
  readonly written: Written | null;
  readonly reason?: Reason;
}

/** What the runner has seen or done at one node of a rolling plan. */
export interface NodeReport {
  readonly position: number;
  /** The phase that it found the node in. */
  readonly from: NodePhase | null;
  readonly to?: NodePhase;
  readonly waits?: readonly Wait[];
  /** Null once the edit has been taken back. */
  readonly written?: Written | null;
  readonly baseline?: Baseline;
  readonly bootId?: string;
  readonly ending?: Ending;
}

/** What history, or a stored intent, has of a plan's writes to one object. */
export interface FoundWrite {
  readonly uid: string;
  readonly before: EditableFields;
  readonly after: EditableFields;
  /** `open` may have been stored by the API server. `unconfirmed` was, but perhaps for another writer. */
  readonly proof: 'recorded' | 'open' | 'unconfirmed';
}

interface Sent {
  readonly by: Sender;
  /** The plan's `updatedAt` as it was read. The event is refused if the plan has changed since. */
  readonly seenAt?: Date;
}

/** What people send, in the order of a plan's `actions`. */
interface Actions {
  apply: Sent & { readonly check: StartCheck };
  approve: Sent & { readonly comment: string | null };
  reject: Actions['approve'];
  'break-glass': Actions['approve'];
  cancel: Sent;
  retry: Actions['apply'];
  revert: Sent;
  refresh: Sent;
  extend: Sent & { readonly expiresAt: Date };
  pause: Sent;
  resume: Sent & { readonly allowNodesDown?: boolean };
  release: Sent & { readonly clusterId: string | null; readonly cluster: string; readonly node: string };
  skip: Actions['release'];
}

/** What the server sends. One that no longer fits the plan is dropped. */
interface Reports {
  launch: { readonly assessed: readonly string[] };
  begin: {
    /** When the check began. */
    readonly noticedAt: Date;
    readonly check: StartCheck;
    /** Why whoever applied it may not write now. */
    readonly barred: Reason | null;
  };
  attend: object;
  /** The positions of all the steps that wait in one cluster. */
  batch: { readonly batches: readonly (readonly number[])[] };
  progress: {
    readonly clusterId: string;
    readonly nodes: readonly NodeReport[];
    readonly waits: readonly Wait[];
    readonly grown?: ClusterGrowth;
  };
  /** It reads no step but those that it names. */
  results: { readonly results: readonly StepResult[] };
  recover: { readonly clusterId: string; readonly writes: readonly FoundWrite[] };
  stop: { readonly outcome: Reason; readonly grown?: ClusterGrowth };
  'wave-done': { readonly clusterId: string; readonly fault: Reason | null };
  expire: {
    readonly seenAt: Date;
    /** Null when nothing is left to undo. */
    readonly reversal: { readonly id: string; readonly assessed: readonly string[] } | null;
  };
  'move-expiry': { readonly expiresAt: Date };
  reverted: object;
  supersede: { readonly outcome?: Reason };
  recheck: { readonly check: ApprovalCheck; readonly seenAt: Date };
}

export type Action = keyof Actions;
export type EventType = Action | keyof Reports;

export type PlanEvent<Type extends EventType = EventType> = {
  [Each in Type]: { readonly type: Each } & (Actions & Reports)[Each];
}[Type];

export type Dated<Type extends EventType = EventType> = PlanEvent<Type> & { readonly at: Date };

/** Each is carried out in the transaction that stores the plan. */
export type Effect =
  | {
      readonly type: 'log';
      readonly verb: string;
      readonly details?: object;
      readonly clusterId?: string | null;
    }
  | { readonly type: 'send'; readonly planId: string; readonly event: PlanEvent }
  | { readonly type: 'store-growth'; readonly grown: readonly ClusterGrowth[] }
  | { readonly type: 'store-reversal' }
  | { readonly type: 'watch-workloads' };

export interface Refusal {
  readonly kind: 'forbidden' | 'conflict' | 'invalid';
  readonly reason: Reason;
}

export interface Outcome {
  readonly plan: LoadedPlan;
  readonly effects: readonly Effect[];
  /** A refused event can still change the plan, as when it has gone stale. */
  readonly refusal?: Refusal;
}
