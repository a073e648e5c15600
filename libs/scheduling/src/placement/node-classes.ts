import { groupBy } from '../group-by';
import { kept } from '../kept';
import { labelOf } from '../labels/match-labels';
import type { NodeRecord } from '../model';
import { taintsKey } from '../taints/taint';
import { hostnameLabel, type Reads } from './selection';

export type Nodes = readonly NodeRecord[];

const indexesByList = new WeakMap<Nodes, ReadonlyMap<string, NodeRecord>>();

export function nodesByName(nodes: Nodes): ReadonlyMap<string, NodeRecord> {
  return kept(indexesByList, nodes, () => new Map(nodes.map((node) => [node.name, node])));
}

const taintKeys = new WeakMap<NodeRecord['taints'], string>();

/** Equal for nodes with the same taints and cordon. */
export function taintsAndCordonKey({ taints, unschedulable }: NodeRecord): string {
  let key = taints.length === 0 ? '' : taintKeys.get(taints);
  if (key === undefined) taintKeys.set(taints, (key = taintsKey(taints)));
  return unschedulable ? `cordoned${key}` : key;
}

/**
 * Splits nodes by taints and cordon. A part with the same members as last time is the same array,
 * so a change to one node costs only the classes of its own part.
 */
export function taintsAndCordonSplitter(): (nodes: Nodes) => Map<string, Nodes> {
  const byFirstMember = new WeakMap<NodeRecord, Nodes>();
  return (nodes) => {
    const parts: Map<string, Nodes> = groupBy(nodes, taintsAndCordonKey);
    for (const [key, part] of parts) {
      const [first] = part;
      if (!first) continue;
      const earlier = byFirstMember.get(first);
      if (earlier?.length === part.length && earlier.every((node, at) => node === part[at]))
        parts.set(key, earlier);
      else byFirstMember.set(first, part);
    }
    return parts;
  };
}

/** Splits a list of nodes, on demand, by just the labels that a workload reads. */
class NodeClasses {
  private readonly byKeys = new Map<string, readonly Nodes[]>();
  private byHostname: Map<string | undefined, NodeRecord[]> | undefined;

  constructor(private readonly nodes: Nodes) {}

  /** Nodes that a workload names stand alone, for that workload only, so pins split nobody else's classes. */
  seenBy(reads: Reads): readonly Nodes[] {
    const classes = this.byLabels(reads.labelKeys, reads.labelKeysId);
    if (reads.pinnedNames.length + reads.pinnedHostnames.length === 0) return classes;
    const pinned = this.pinnedBy(reads);
    if (pinned.size === 0) return classes;
    const others = classes.map((nodes) => nodes.filter((node) => !pinned.has(node)));
    return [...others.filter((nodes) => nodes.length > 0), ...[...pinned].map((node) => [node])];
  }

  private byLabels(keys: readonly string[], cacheKey = JSON.stringify(keys)): readonly Nodes[] {
    const last = keys.at(-1);
    if (last === undefined) return this.nodes.length > 0 ? [this.nodes] : [];
    let classes = this.byKeys.get(cacheKey);
    if (!classes) {
      classes = this.byLabels(keys.slice(0, -1)).flatMap((nodes): Nodes[] => {
        const parts = groupBy(nodes, (node) => labelOf(node.labels, last));
        return parts.size === 1 ? [nodes] : [...parts.values()];
      });
      this.byKeys.set(cacheKey, classes);
    }
    return classes;
  }

  private pinnedBy({ pinnedNames, pinnedHostnames }: Reads): Set<NodeRecord> {
    const pinned = new Set<NodeRecord>();
    for (const name of pinnedNames) {
      const node = nodesByName(this.nodes).get(name);
      if (node) pinned.add(node);
    }
    for (const hostname of pinnedHostnames) {
      this.byHostname ??= groupBy(this.nodes, (node) => labelOf(node.labels, hostnameLabel));
      for (const node of this.byHostname.get(hostname) ?? []) pinned.add(node);
    }
    return pinned;
  }
}

const classesByList = new WeakMap<Nodes, NodeClasses>();

/** Non-empty parts of `nodes`, within each of which every node passes the same tests. */
export function classesOf(nodes: Nodes, reads: Reads): readonly Nodes[] {
  return kept(classesByList, nodes, () => new NodeClasses(nodes)).seenBy(reads);
}
