import { draftImpact, impact as impactShape, type Impact } from '@taintdeck/contract';
import {
  assessImpact,
  sameTaints,
  stateAfter,
  taintEditNotes,
  type ClusterState,
  type NodeEdit,
  type NodeRecord,
  type TaintEditNote,
} from '@taintdeck/scheduling';

export const cluster = 'local';

export interface Preview {
  readonly after: ClusterState;
  readonly targets: number;
  readonly changed: number;
  /** How many nodes cease to exist. */
  readonly lost: number;
  readonly impact: Impact;
  /** Whether the edit would be refused, undone or lost. */
  readonly advice: readonly TaintEditNote[];
}

function adviceOn(state: ClusterState, edits: readonly NodeEdit[]): TaintEditNote[] {
  const notes = edits.flatMap(({ name, taints }) => {
    const node = state.node(name);
    return node ? taintEditNotes(node, node.taints, taints) : [];
  });
  return [...new Map(notes.map((note) => [JSON.stringify(note), note])).values()];
}

export function previewOf(
  state: ClusterState,
  tainted: readonly NodeEdit[],
  lost: readonly NodeRecord[],
  now: Date,
): Preview {
  const without = new Set(lost.map(({ name }) => name));
  const targets = tainted.filter(({ name }) => !without.has(name));
  const nodes = targets.filter(({ name, taints }) => !sameTaints(taints, state.node(name)?.taints ?? []));
  const edit = { nodes, workloads: [], without: [...without] };
  const impact = assessImpact(state, edit);
  return {
    after: stateAfter(state, edit),
    targets: targets.length,
    changed: nodes.length,
    lost: without.size,
    advice: adviceOn(state, nodes),
    impact: impactShape.parse(draftImpact([{ cluster, impact, observedAt: now.toISOString() }])),
  };
}
