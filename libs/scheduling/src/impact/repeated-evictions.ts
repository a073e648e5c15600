import { groupBy } from '../group-by';
import type { NodeRecord, Workload } from '../model';
import { isSelected, passesTaintsAndCordon } from '../placement/evaluate-placement';
import { countOf, selectedAmong } from '../placement/open-nodes';
import type { Profile } from '../placement/profile';
import { classOf } from '../placement/workload-classes';
import { bySubject } from '../subject';
import { evictionOf } from '../tolerations/eviction';
import type { Casualty } from './fates';
import type { RepeatedEviction } from './impact-model';
import { about } from './replacement';
import { type Shift, waveFinder } from './shifts';
import type { Transition } from './transition';

/** Nodes are written one by one, so even within a wave a replacement can land on a target not yet reached. */
export function repeatedEvictions(
  transition: Transition,
  targets: readonly Shift[],
  casualties: readonly Casualty[],
): RepeatedEviction[] {
  const waveOf = waveFinder(transition);
  const trapsByProfile = new Map<Profile, readonly { wave: number; count: number }[]>();

  const trapsFor = ({ maker, node, afterSeconds }: Casualty): number => {
    const profile = classOf(transition.after, maker);
    let traps = trapsByProfile.get(profile);
    if (!traps) trapsByProfile.set(profile, (traps = trapsAmong(targets, maker, profile)));
    // By the time that a timer fires, its own wave has been written.
    const firstWave = waveOf(node) + (afterSeconds > 0 ? 1 : 0);
    const count = traps.reduce((sum, trap) => (trap.wave >= firstWave ? sum + trap.count : sum), 0);
    const countsItsOwn =
      afterSeconds === 0 && isSelected(profile, node) && isTrap(profile, node, transition.nodeAfter(node));
    return count - Number(countsItsOwn);
  };

  return [
    ...groupBy(
      casualties.filter(({ needsNode }) => needsNode),
      ({ workload }) => workload,
    ),
  ]
    .flatMap(([workload, own]) => {
      const counts = own.map(trapsFor).filter((count) => count > 0);
      const nodes = counts.reduce((most, count) => Math.max(most, count), 0);
      return nodes > 0 ? [about(workload, { pods: counts.length, nodes })] : [];
    })
    .sort((a, b) => b.pods - a.pods || bySubject(a, b));
}

function trapsAmong(
  targets: readonly Shift[],
  maker: Workload,
  profile: Profile,
): { wave: number; count: number }[] {
  return targets
    .filter(({ before, after }) => isTrap(profile, before, after))
    .map(({ wave, nodes }) => ({ wave, count: countOf(selectedAmong(nodes, profile)) }));
}

function isTrap(profile: Profile, before: NodeRecord, after: NodeRecord): boolean {
  return (
    before !== after &&
    passesTaintsAndCordon(profile, before) &&
    evictionOf(after.taints, profile.tolerations, profile.settings).afterSeconds !== null
  );
}
