import { quoting, reason, type Reason, type WorkloadName } from '@taintdeck/scheduling';

export interface Window {
  readonly days: readonly string[];
  readonly start: string;
  readonly end: string;
  readonly timeZone: string;
}

export interface Rolling {
  readonly batch: number;
  readonly holdSeconds?: number;
  readonly until?: 'released' | 'rebooted';
  readonly window?: Window;
  readonly recoveryTimeoutSeconds: number;
  readonly allowNodesDown: boolean;
}

export interface Consent {
  readonly unownedPods: boolean;
  readonly emptyDirData: boolean;
  readonly doNotEvict: boolean;
}

export const noConsent: Consent = { unownedPods: false, emptyDirData: false, doNotEvict: false };

export type NodePhase = 'waiting' | 'emptying' | 'out' | 'returning' | 'done';

const heldPhases: readonly NodePhase[] = ['emptying', 'out', 'returning'];

export interface Wait {
  readonly reason: Reason;
  /** What `reason` quotes. It is kept apart because a cluster's faults are not told to everybody. */
  readonly cause?: Reason;
  /** Only those who see this namespace are told. */
  readonly namespace?: string;
  /** How long the plan waits for it before it pauses. */
  readonly patience: 'none' | 'limited' | 'endless';
}

export interface Waiting {
  readonly waits: readonly Wait[];
  /** Since when one of them has had a limit. */
  readonly waitingSince: string | null;
}

/** A workload that had pods on a node, with how many of all its pods were ready. */
export interface Awaited extends WorkloadName {
  readonly ready: number;
}

/** What recovery is measured against. It is noted once the node is closed to new pods, before any is evicted. */
export interface Baseline {
  readonly workloads: readonly Awaited[];
  /** The DaemonSets that had a ready pod on the node. */
  readonly daemonSets: readonly WorkloadName[];
  /** The nodes of its pool that were up. */
  readonly poolSize: number;
}

export interface Ending {
  readonly status: 'applied' | 'skipped' | 'conflict';
  readonly reason: Reason | null;
}

/** How far one node of a rolling plan has come. */
export interface Maintenance extends Waiting {
  readonly zone: string | null;
  /** Of its phase. */
  readonly since: string | null;
  readonly takenAt?: string;
  readonly emptiedAt?: string;
  readonly baseline?: Baseline;
  /** As it was when the node had been emptied. */
  readonly bootId?: string;
  /** How the step ends once the node is back. */
  readonly ending?: Ending;
  /** A person has said not to wait for it any more. */
  readonly abandoned?: true;
}

export interface Pause {
  readonly at: string;
  /** Who paused it. Null when it paused by itself. */
  readonly by: Reason['params'] | null;
  readonly clusterId: string | null;
  readonly node: string | null;
  readonly wait: Wait | null;
}

/** The state of a rolling plan as a whole. Its waits hold up the present batch. */
export interface Run extends Waiting {
  readonly pause: Pause | null;
  readonly allowNodesDown: boolean;
  /** When a runner last looked at it, to within a minute. A restore takes it away. */
  readonly attendedAt?: string;
}

export const notWaiting: Waiting = { waits: [], waitingSince: null };

export function notBegun(zone: string | null): { phase: NodePhase; maintenance: Maintenance } {
  return { phase: 'waiting', maintenance: { ...notWaiting, zone, since: null } };
}

export function isHeld({ phase }: { readonly phase: NodePhase | null }): boolean {
  return phase !== null && heldPhases.includes(phase);
}

export function wordedWait({ reason: own, cause }: Wait): Reason {
  return cause ? quoting(own, cause) : own;
}

export function pauseReason({ by, node, wait }: Pause, worded = wordedWait): Reason {
  if (!wait) return reason('paused_by', by ?? {});
  return quoting(
    node === null ? reason('paused_waiting') : reason('paused_at_node', { pausedAt: node }),
    worded(wait),
  );
}
