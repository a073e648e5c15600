import { subjectKey } from '@taintdeck/scheduling';
import type { FoundChange } from './change-search';
import type { Likeness } from './likeness';

/** Newest first. */
export type Fold = [FoundChange, ...FoundChange[]];

interface Sweep {
  /** One for each change, until there are enough of them to fold. */
  folds: Fold[];
  /** The nodes that have changed since its newest change was taken. */
  readonly touched: Set<string>;
}

/** After this long without one, a system taint's next change is a new episode. */
const calmMs = 30 * 60_000;
const sweepPauseMs = 60_000;
const leastInSweep = 5;
/** Sweeps are costly to read, so a page that holds this many of their changes begins no further one. */
const sweptPerPage = 500;

export function placeOf(change: FoundChange): string {
  return `${change.clusterId} ${subjectKey(change)}`;
}

/** Takes changes newest first, and gathers each plan, day of autoscaling, sweep, and node's flapping system taints. */
export class Folding {
  folds: Fold[] = [];
  private readonly byPlan = new Map<string, Fold>();
  private readonly byDay = new Map<string, Fold>();
  private readonly flapping = new Map<string, Fold>();
  private readonly sweeps = new Map<string, Sweep>();
  private swept = 0;

  constructor(private readonly limit: number) {}

  /** False when it would begin one fold too many. */
  take(change: FoundChange, likeness: Likeness | undefined): boolean {
    const place = placeOf(change);
    const sweep = this.sweepFor(change, likeness);
    let fold = sweep ? this.gather(sweep) : this.foldFor(change, likeness);
    if (fold) fold.push(change);
    else if (this.folds.length === this.limit || (sweep?.folds.length === 0 && this.swept >= sweptPerPage))
      return false;
    else {
      this.folds.push((fold = [change]));
      sweep?.folds.push(fold);
    }
    if (sweep) this.swept++;
    if (change.planId !== null) this.byPlan.set(change.planId, fold);
    if (likeness?.kind === 'autoscaling') this.byDay.set(dayOf(change, likeness), fold);
    if (likeness?.kind === 'flapping') this.flapping.set(place, fold);
    this.passOver(change, likeness);
    return true;
  }

  /** Also for a change that another entry stands for. No fold may hide that it came between two others of its node. */
  passOver(change: FoundChange, likeness: Likeness | undefined): void {
    if (likeness?.kind === 'flapping') return;
    const place = placeOf(change);
    this.flapping.delete(place);
    for (const { touched } of this.sweeps.values()) touched.add(place);
  }

  private foldFor(change: FoundChange, likeness: Likeness | undefined): Fold | undefined {
    if (change.planId !== null) return this.byPlan.get(change.planId);
    if (likeness?.kind === 'autoscaling') return this.byDay.get(dayOf(change, likeness));
    const episode = likeness?.kind === 'flapping' ? this.flapping.get(placeOf(change)) : undefined;
    return isWithin(calmMs, change, episode) ? episode : undefined;
  }

  private sweepFor(change: FoundChange, likeness: Likeness | undefined): Sweep | undefined {
    for (const [key, { folds }] of this.sweeps)
      if (!isWithin(sweepPauseMs, change, folds.at(-1))) this.sweeps.delete(key);
    if (likeness?.kind !== 'sweep') return undefined;
    const going = this.sweeps.get(likeness.key);
    const sweep =
      going?.touched.has(placeOf(change)) === false ? going : { folds: [], touched: new Set<string>() };
    this.sweeps.set(likeness.key, sweep);
    return sweep;
  }

  /** The fold that the sweep's next change joins, if that makes enough of them. */
  private gather(sweep: Sweep): Fold | undefined {
    const [first, ...others] = sweep.folds;
    if (!first || first.length + others.length + 1 < leastInSweep) return undefined;
    if (others.length > 0) {
      first.push(...others.flat());
      this.folds = this.folds.filter((fold) => !others.includes(fold));
      sweep.folds = [first];
    }
    return first;
  }
}

function isWithin(ms: number, change: FoundChange, fold: Fold | undefined): boolean {
  const next = fold?.at(-1);
  return next !== undefined && next.at.getTime() - change.at.getTime() <= ms;
}

function dayOf({ at }: FoundChange, { key }: Likeness): string {
  return `${Math.floor(at.getTime() / 86_400_000)} ${key}`;
}
