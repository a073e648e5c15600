import type { getWhatIf, ParamsOf } from '@taintdeck/contract';
import { DomainError } from '@taintdeck/platform';
import {
  compareText,
  groupBy,
  matchesLabelSelector,
  parseLabelSelector,
  poolLabelOf,
  poolOf,
  zoneOf,
  type ClusterState,
  type NodeRecord,
} from '@taintdeck/scheduling';

export type LossChoice = Omit<ParamsOf<typeof getWhatIf>, 'listLimit'>;

const namesInError = 20;

/** The names of the nodes that any part of the choice takes in, sorted. A part that takes in none is refused. */
export function lostNodes(state: ClusterState, choice: LossChoice): string[] {
  const { cluster, zone = [], pool = [], node = [] } = choice;
  const poolLabel = poolLabelOf(state);
  const lost = new Set([
    ...membersOf(state, cluster, 'zone', zone, zoneOf),
    ...membersOf(state, cluster, 'pool', pool, (one) => poolOf(one, poolLabel)),
    ...matching(state, choice),
    ...node.map((name) => {
      const found = state.node(name);
      if (!found) throw new DomainError('not-found', 'node_unknown', { cluster, name });
      return found;
    }),
  ]);
  if (lost.size === 0) throw new DomainError('invalid', 'what_if_needs_loss');
  return [...lost].map(({ name }) => name).sort(compareText);
}

function membersOf(
  state: ClusterState,
  cluster: string,
  type: 'zone' | 'pool',
  names: readonly string[],
  groupOf: (node: NodeRecord) => string | null,
): NodeRecord[] {
  if (names.length === 0) return [];
  const groups = groupBy(state.nodes, groupOf);
  return names.flatMap((name) => {
    const members = groups.get(name);
    if (members) return members;
    const others = [...groups.keys()].filter((other) => other !== null).sort(compareText);
    if (others.length === 0) throw new DomainError('not-found', `what_if_no_${type}s`, { cluster, name });
    const known = [...others.slice(0, namesInError), ...(others.length > namesInError ? ['…'] : [])];
    throw new DomainError('not-found', `what_if_${type}_unknown`, { cluster, name, known: known.join(', ') });
  });
}

function matching(state: ClusterState, { cluster, selector = '' }: LossChoice): NodeRecord[] {
  // To Kubernetes an empty selector means every node. Here it is a field left blank.
  if (selector.trim() === '') return [];
  const parsed = parseLabelSelector(selector);
  const nodes = state.nodes.filter(({ labels }) => matchesLabelSelector(parsed, labels));
  if (nodes.length === 0) throw new DomainError('invalid', 'what_if_matches_no_node', { cluster, selector });
  return nodes;
}
