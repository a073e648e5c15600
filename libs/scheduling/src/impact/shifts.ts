import { groupBy } from '../group-by';
import type { NodeRecord, Taint } from '../model';
import { taintsAndCordonKey, type Nodes } from '../placement/node-classes';
import { knownTaint } from '../platforms/known-taints';
import { sameTaintIdentity } from '../taints/taint';
import type { Transition } from './transition';

/** Nodes of one wave that are alike in taints and cordon, both before the edit and after it. */
export interface Shift {
  readonly before: NodeRecord;
  readonly after: NodeRecord;
  /** `after`'s taints, less the passing conditions that the node has anyway. */
  readonly deliberate: readonly Taint[];
  /** They cease to exist. */
  readonly gone: boolean;
  readonly wave: number;
  readonly nodes: Nodes;
}

export function waveFinder({ edit: { waves = [] } }: Transition): (node: NodeRecord) => number {
  const byName = new Map(waves.flatMap((names, wave) => names.map((name) => [name, wave] as const)));
  return ({ name }) => byName.get(name) ?? waves.length;
}

export function shiftsOf(transition: Transition, nodes: Nodes): Shift[] {
  const waveOf = waveFinder(transition);
  const keyOf = (node: NodeRecord): string =>
    `${transition.lost.has(node.name) ? 'gone' : waveOf(node)} ${taintsAndCordonKey(node)} to ${taintsAndCordonKey(transition.nodeAfter(node))}`;
  return [...groupBy(nodes, keyOf).values()].flatMap((members) => {
    const [before] = members;
    const after = transition.nodeAfter(before);
    const deliberate = after.taints.filter(
      (taint) => !knownTaint(taint)?.transient || !before.taints.some((old) => sameTaintIdentity(old, taint)),
    );
    return [
      {
        before,
        after,
        deliberate,
        gone: transition.lost.has(before.name),
        wave: waveOf(before),
        nodes: members,
      },
    ];
  });
}
