import { subjectKey } from '@taintdeck/scheduling';
import type { FoundChange } from './change-search';
import type { Routine } from './routine';

/** Newest first. */
export type Fold = [FoundChange, ...FoundChange[]];

/** After this long without one, a system taint's next change is a new episode. */
const calmMs = 30 * 60_000;

export function placeOf(change: FoundChange): string {
  return `${change.clusterId} ${subjectKey(change)}`;
}

/** Takes changes newest first, and gathers one plan's, one day's autoscaling, and one node's flapping system taints. */
export class Folding {
  readonly folds: Fold[] = [];
  private readonly byPlan = new Map<string, Fold>();
  private readonly byDay = new Map<string, Fold>();
  private readonly flapping = new Map<string, Fold>();

  /** `samples`: the ids of clusters whose changes are made up, and so share no fold with real ones. */
  constructor(
    private readonly limit: number,
    private readonly samples: ReadonlySet<string>,
  ) {}

  /** False when it would begin one fold too many. */
  take(change: FoundChange, routine: Routine | undefined): boolean {
    let fold = this.foldFor(change, routine);
    if (fold) fold.push(change);
    else if (this.folds.length === this.limit) return false;
    else this.folds.push((fold = [change]));
    if (change.planId !== null) this.byPlan.set(change.planId, fold);
    if (routine === 'autoscaling') this.byDay.set(this.dayOf(change), fold);
    // Any other change to the node ends the episode, so that no fold hides the order of events.
    if (routine === 'flapping') this.flapping.set(placeOf(change), fold);
    else this.flapping.delete(placeOf(change));
    return true;
  }

  /** For a change that another entry stands for. It still comes between the node's episodes. */
  passOver(change: FoundChange, routine: Routine | undefined): void {
    if (routine !== 'flapping') this.flapping.delete(placeOf(change));
  }

  private foldFor(change: FoundChange, routine: Routine | undefined): Fold | undefined {
    if (change.planId !== null) return this.byPlan.get(change.planId);
    if (routine === 'autoscaling') return this.byDay.get(this.dayOf(change));
    const episode = routine === 'flapping' ? this.flapping.get(placeOf(change)) : undefined;
    const next = episode?.at(-1);
    return next && next.at.getTime() - change.at.getTime() <= calmMs ? episode : undefined;
  }

  private dayOf({ at, clusterId }: FoundChange): string {
    return `${at.toISOString().slice(0, 10)} ${this.samples.has(clusterId)}`;
  }
}
