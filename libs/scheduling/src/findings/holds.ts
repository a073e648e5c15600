import { groupBy } from '../group-by';
import type { ClusterState, NodeRecord, Taint } from '../model';
import type { Nodes } from '../placement/node-classes';
import { cordonTaint, sameTaintIdentity, taintsMissingFrom } from '../taints/taint';

/** What a plan has put on a node to keep pods off it. */
export interface Hold {
  readonly uid: string;
  readonly taints: readonly Taint[];
  /** Those whose place one of `taints` has taken. */
  readonly replaced: readonly Taint[];
  readonly cordon: boolean;
  /** The plan has done its part, so what cannot run or breaks a rule is trouble again. The node may still differ. */
  readonly finished: boolean;
}

interface Lifted {
  readonly key: string;
  readonly nodes: Nodes;
  readonly byName: ReadonlyMap<string, NodeRecord>;
}

/** Much is kept against the identity of the list of nodes, and pods change far more often. */
const lastLifted = new WeakMap<Nodes, Lifted>();

/** The cluster as it would be without these holds. Its pods stay where they are. */
export function withoutHolds(state: ClusterState, holds: readonly Hold[]): ClusterState {
  if (holds.length === 0) return state;
  const key = JSON.stringify(holds);
  let lifted = lastLifted.get(state.nodes);
  if (lifted?.key !== key) {
    const byUid = groupBy(holds, ({ uid }) => uid);
    const nodes = state.nodes.map((node) => byUid.get(node.uid)?.reduce(lift, node) ?? node);
    lifted = { key, nodes, byName: new Map(nodes.map((node) => [node.name, node])) };
    lastLifted.set(state.nodes, lifted);
  }
  const { nodes, byName } = lifted;
  return { ...state, nodes, node: (name) => byName.get(name) };
}

function lift(node: NodeRecord, { taints, replaced, cordon }: Hold): NodeRecord {
  const others = taintsMissingFrom(node.taints, cordon ? [...taints, cordonTaint] : taints);
  const lifted = taintsMissingFrom(node.taints, others);
  const restored = replaced.filter((taint) => lifted.some((own) => sameTaintIdentity(own, taint)));
  return { ...node, taints: [...restored, ...others], unschedulable: node.unschedulable && !cordon };
}
