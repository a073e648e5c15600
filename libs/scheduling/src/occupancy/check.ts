import type { NodeRecord, NodeSelectorTerm, Reason } from '../model';

/** One thing that a pod asks of a node in the occupancy stage, with the reason to give when it is not met. */
export interface Check {
  /** As the scheduler names its plugin. */
  readonly filter: string;
  readonly reason: Reason;
  readonly passes: (node: NodeRecord) => boolean;
}

/** A check that no coming or going of other pods can change. */
export interface LastingCheck extends Check {
  /** Equal for checks that the same nodes pass. Set where many pods share it, so that nodes are sifted once. */
  readonly key?: string;
  /** The same demand in terms of labels, where it is one. */
  readonly terms?: readonly NodeSelectorTerm[];
}

export function failsEverywhere(filter: string, reason: Reason): LastingCheck {
  return { filter, reason, passes: () => false, key: 'nowhere', terms: [] };
}

export function passesAll(checks: readonly Check[], node: NodeRecord): boolean {
  for (const check of checks) if (!check.passes(node)) return false;
  return true;
}
