import type { NodeRecord, NodeSelectorTerm, Reason } from '../model';
import { reason } from '../reason';

/** One thing that a pod asks of a node in the occupancy stage, with the reason to give when it is not met. */
export interface Check {
  /** As the scheduler names its plugin. */
  readonly filter: string;
  readonly reason: Reason;
  readonly passes: (node: NodeRecord) => boolean;
  /** Set where a node passes or fails with its whole domain, so that a zone is ruled out without a pass over it. */
  readonly byDomain?: { readonly topologyKey: string; readonly passes: (domain: string) => boolean };
}

/** A check that no coming or going of other pods can change. */
export interface LastingCheck extends Check {
  /** Equal for checks that the same nodes pass. Set where many pods share it, so that nodes are sifted once. */
  readonly key?: string;
  /** The same demand in terms of labels, where it is one. */
  readonly terms?: readonly NodeSelectorTerm[];
}

export function failsEverywhere(filter: string, why: Reason): LastingCheck {
  return { filter, reason: why, passes: () => false, key: 'nowhere', terms: [] };
}

export function needsLabel(filter: string, topologyKey: string): LastingCheck {
  return {
    filter,
    reason: reason('unfit_topology_label', { topologyKey }),
    passes: ({ labels }) => Object.hasOwn(labels, topologyKey),
    key: `has ${topologyKey}`,
    terms: [{ matchExpressions: [{ key: topologyKey, operator: 'Exists' }] }],
  };
}

export function passesAll(checks: readonly Check[], node: NodeRecord): boolean {
  for (const check of checks) if (!check.passes(node)) return false;
  return true;
}
