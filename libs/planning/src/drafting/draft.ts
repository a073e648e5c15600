import {
  matchesLabelSelector,
  parseLabelSelector,
  poolLabelOf,
  poolOf,
  subjectOf,
  type ClusterState,
  type NodeRecord,
  type Reason,
} from '@taintdeck/scheduling';
import type { Warning } from '../assess/warning';
import { fieldsOf } from '../fields/fields';
import type { Intent } from '../fields/intent';
import type { Target } from '../intent/find-target';
import { decide } from '../intent/intent';
import type { Step } from '../plan/plan';

export type DraftStep = Omit<Step, 'position' | 'wave'>;

export interface ObservedCluster {
  readonly cluster: { readonly id: string; readonly name: string };
  readonly state: ClusterState;
  /** Why this is only the last known state. */
  readonly fault: Reason | null;
}

/** With neither a selector nor a pool, every node. */
export interface NodeChoice {
  readonly selector?: string;
  readonly pool?: string;
}

/** What is wanted in one cluster, before it has been previewed. */
export interface ClusterDraft {
  readonly steps: readonly DraftStep[];
  readonly choices: readonly NodeChoice[];
  readonly warnings: readonly Warning[];
  readonly leavesSome?: boolean;
}

export function chooseNodes(state: ClusterState, { selector = '', pool }: NodeChoice): NodeRecord[] {
  const parsed = parseLabelSelector(selector);
  const poolLabel = poolLabelOf(state);
  return state.nodes.filter(
    (node) =>
      matchesLabelSelector(parsed, node.labels) && (pool === undefined || poolOf(node, poolLabel) === pool),
  );
}

export function draftStep({ cluster, state }: ObservedCluster, target: Target, intent: Intent): DraftStep {
  const decision = decide({ intent, uid: target.uid, written: null }, target);
  const before = fieldsOf(target);
  return {
    clusterId: cluster.id,
    subject: subjectOf(target),
    uid: target.uid,
    pool: target.kind === 'Node' ? poolOf(target, poolLabelOf(state)) : null,
    labels: target.kind === 'Node' ? target.labels : {},
    intent,
    planned: { before, after: decision.outcome === 'write' ? { ...before, ...decision.after } : before },
    written: null,
    status: decision.outcome === 'write' ? 'pending' : 'unchanged',
    reason: null,
    phase: null,
    maintenance: null,
    finishedAt: null,
  };
}
