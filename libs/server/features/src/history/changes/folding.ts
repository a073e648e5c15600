import { knownTaint, subjectKey } from '@taintdeck/scheduling';
import type { FoundChange } from './change-search';

/** Newest first. */
export type Fold = [FoundChange, ...FoundChange[]];

/** After this long without one, a system taint's next change is a new episode. */
const calmMs = 30 * 60_000;

export function placeOf(change: FoundChange): string {
  return `${change.clusterId} ${subjectKey(change)}`;
}

/** Takes changes newest first, and gathers those of one plan, and those of one node's flapping system taints. */
export class Folding {
  readonly folds: Fold[] = [];
  private readonly byPlan = new Map<string, Fold>();
  private readonly flapping = new Map<string, Fold>();

  constructor(private readonly limit: number) {}

  /** False when it would begin one fold too many. */
  take(change: FoundChange): boolean {
    let fold = this.foldFor(change);
    if (fold) fold.push(change);
    else if (this.folds.length === this.limit) return false;
    else this.folds.push((fold = [change]));
    if (change.planId !== null) this.byPlan.set(change.planId, fold);
    // Any other change to the node ends the episode, so that no fold hides the order of events.
    if (isSystemNoise(change)) this.flapping.set(placeOf(change), fold);
    else this.flapping.delete(placeOf(change));
    return true;
  }

  /** For a change that another entry stands for. It still comes between the node's episodes. */
  passOver(change: FoundChange): void {
    if (!isSystemNoise(change)) this.flapping.delete(placeOf(change));
  }

  private foldFor(change: FoundChange): Fold | undefined {
    if (change.planId !== null) return this.byPlan.get(change.planId);
    const episode = isSystemNoise(change) ? this.flapping.get(placeOf(change)) : undefined;
    const next = episode?.at(-1);
    return next && next.at.getTime() - change.at.getTime() <= calmMs ? episode : undefined;
  }
}

function isSystemNoise({ type, planId, fieldManager, keys, effects }: FoundChange): boolean {
  if (type !== 'taints' || planId !== null || fieldManager?.startsWith('kubectl')) return false;
  return keys.every((key) =>
    effects.some((effect) => {
      const known = knownTaint({ key, effect });
      return known?.transient && known.edit === 'no';
    }),
  );
}
