import type { ClusterState, NodeRecord, Workload } from '../model';
import { isSelected, passesFence } from '../placement/judge';
import { classesOf, fenceSplitter, type Nodes } from '../placement/node-classes';
import type { Profile } from '../placement/profile';
import { classOf } from '../placement/workload-classes';

const splitByFence = fenceSplitter();
const fencesByNodes = new WeakMap<Nodes, readonly Nodes[]>();
const namesByNodes = new WeakMap<Nodes, Map<string, NodeRecord>>();

/** The nodes, in parts that have the same taints and cordon. */
export function fencesOf(nodes: Nodes): readonly Nodes[] {
  let fences = fencesByNodes.get(nodes);
  if (!fences) fencesByNodes.set(nodes, (fences = [...splitByFence(nodes).values()]));
  return fences;
}

/** Those of the nodes that the workload's selectors accept, in parts that other workloads share. */
export function selectedAmong(nodes: Nodes, workload: Workload, profile: Profile): readonly Nodes[] {
  const { nodeName } = workload.spec;
  if (nodeName === null) {
    return classesOf(nodes, profile.reads).filter(([first]) => first && isSelected(profile, first));
  }
  // Every bound pod without an owner is a class of its own, so it must not cost a pass over the nodes.
  let byName = namesByNodes.get(nodes);
  if (!byName) namesByNodes.set(nodes, (byName = new Map(nodes.map((node) => [node.name, node]))));
  const node = byName.get(nodeName);
  return node && isSelected(profile, node) ? [[node]] : [];
}

export function countOf(parts: readonly Nodes[]): number {
  return parts.reduce((count, nodes) => count + nodes.length, 0);
}

/** Where each workload may be placed, left in classes: no list of nodes is built or sorted for it. */
export class Openings {
  private readonly byProfile = new Map<Profile, readonly Nodes[]>();

  constructor(private readonly state: ClusterState) {}

  of(workload: Workload): readonly Nodes[] {
    const profile = classOf(this.state, workload);
    let open = this.byProfile.get(profile);
    if (!open) {
      open = fencesOf(this.state.nodes)
        .filter(([first]) => first && passesFence(profile, first))
        .flatMap((nodes) => selectedAmong(nodes, workload, profile));
      this.byProfile.set(profile, open);
    }
    return open;
  }
}
