import { kept } from '../kept';
import { isSelected, passesTaintsAndCordon } from './evaluate-placement';
import { classesOf, taintsAndCordonSplitter, type Nodes, nodesByName } from './node-classes';
import type { Profile } from './profile';

const split = taintsAndCordonSplitter();
const partsByNodes = new WeakMap<Nodes, readonly Nodes[]>();
const openByNodes = new WeakMap<Nodes, WeakMap<Profile, readonly Nodes[]>>();

/** The nodes, in parts that have the same taints and cordon. */
export function byTaintsAndCordon(nodes: Nodes): readonly Nodes[] {
  return kept(partsByNodes, nodes, () => [...split(nodes).values()]);
}

/** Those of the nodes that the profile's selectors accept, in classes that other profiles share. */
export function selectedAmong(nodes: Nodes, profile: Profile): readonly Nodes[] {
  const { onlyName } = profile.reads;
  if (onlyName === null)
    return classesOf(nodes, profile.reads).filter(([first]) => first && isSelected(profile, first));
  // Every bound pod without an owner is a profile of its own, so it must not cost a pass over the nodes.
  const node = nodesByName(nodes).get(onlyName);
  return node && isSelected(profile, node) ? [[node]] : [];
}

/** The nodes that taints, cordon and selectors leave open, in classes. Kept until nodes change. */
export function openClasses(nodes: Nodes, profile: Profile): readonly Nodes[] {
  const admits = ([first]: Nodes): boolean => first !== undefined && passesTaintsAndCordon(profile, first);
  return kept(
    kept(openByNodes, nodes, () => new WeakMap()),
    profile,
    () =>
      profile.reads.onlyName === null
        ? byTaintsAndCordon(nodes)
            .filter(admits)
            .flatMap((alike) => selectedAmong(alike, profile))
        : selectedAmong(nodes, profile).filter(admits),
  );
}

export function countOf(classes: readonly Nodes[]): number {
  return classes.reduce((count, nodes) => count + nodes.length, 0);
}
