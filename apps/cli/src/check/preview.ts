import { impact as impactShape, type Impact } from '@taintdeck/contract';
import {
  impactOf,
  sameTaints,
  stateAfter,
  taintEditNotes,
  type ClusterState,
  type NodeEdit,
  type Reason,
  type TaintEditNote,
} from '@taintdeck/scheduling';

export const cluster = 'local';

export interface Preview {
  readonly after: ClusterState;
  readonly targets: number;
  readonly changed: number;
  readonly impact: Impact;
  /** Whether the edit would be refused, undone or lost. */
  readonly advice: readonly TaintEditNote[];
}

const local = <Entry extends object>(entries: readonly Entry[]): (Entry & { cluster: string })[] =>
  entries.map((entry) => ({ cluster, ...entry }));

/** Files without a pod do not show that no pod runs. */
function unseenPods(state: ClusterState, edits: readonly NodeEdit[]): Reason[] {
  const evicts = ({ name, taints }: NodeEdit): boolean =>
    taints.some((taint) => taint.effect === 'NoExecute' && !state.node(name)?.taints.includes(taint));
  return state.podCount === 0 && edits.some(evicts) ? [{ code: 'manifest_no_pods', params: {} }] : [];
}

function adviceOn(state: ClusterState, edits: readonly NodeEdit[]): TaintEditNote[] {
  const notes = edits.flatMap(({ name, taints }) => {
    const node = state.node(name);
    return node ? taintEditNotes(node, node.taints, taints) : [];
  });
  return [...new Map(notes.map((note) => [JSON.stringify(note), note])).values()];
}

export function previewOf(state: ClusterState, targets: readonly NodeEdit[], now: Date): Preview {
  const nodes = targets.filter(({ name, taints }) => !sameTaints(taints, state.node(name)?.taints ?? []));
  const edit = { nodes, workloads: [] };
  const impact = impactOf(state, edit);
  const unknown = [...impact.unknown, ...unseenPods(state, nodes)];
  const { evictions, stranded, budgets } = impact;
  const neverReturn = evictions.filter(({ fate }) => fate === 'lost' || fate === 'job-fails').length;
  return {
    after: stateAfter(state, edit),
    targets: targets.length,
    changed: nodes.length,
    advice: adviceOn(state, nodes),
    impact: impactShape.parse({
      complete: impact.complete && unknown.length === 0,
      unknown: unknown.map((reason) => ({ cluster, reason })),
      counts: {
        evictions: evictions.length,
        stranded: stranded.length,
        budgets: budgets.length,
        neverReturn,
      },
      hidden: { evictions: 0, stranded: 0, budgets: 0, neverReturn: 0 },
      observedAt: now.toISOString(),
      evictions: local(evictions),
      stranded: local(stranded),
      budgets: local(budgets),
      waitsOn: local(impact.waitsOn),
      capacity: local(impact.capacity),
      loops: local(impact.loops),
      reEvicted: local(impact.reEvicted),
      daemonSets: local(impact.daemonSets),
      gains: local(impact.gains),
      rescued: local(impact.rescued),
    }),
  };
}
