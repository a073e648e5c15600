import type { NodeGroup } from '@taintdeck/scheduling';
import type { NodeGroup as GroupView } from '../operations/verdict';

export function groupView(group: NodeGroup & { readonly node?: string }): GroupView {
  const { id, name, pool, taints, unschedulable, nodes, node, definition } = group;
  const emptyPool = definition ? { kind: definition.kind, canGrow: definition.canGrow } : null;
  return { id, name, pool, taints, unschedulable, nodeCount: nodes.length, node: node ?? null, emptyPool };
}
