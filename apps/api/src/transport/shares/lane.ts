import { DomainError } from '@taintdeck/platform';
import pLimit, { type LimitFunction } from 'p-limit';

export interface LaneSize {
  readonly atOnce: number;
  readonly waiting: number;
}

export const longestWaitMs = 10_000;

/** Lets some in at once, and the next few wait in order. The rest, and whoever waits too long, get 429. */
export class Lane {
  private readonly limit: LimitFunction;
  private count = 0;

  /** Whoever enters also takes a place in `outer`. */
  constructor(
    private readonly size: LaneSize,
    private readonly outer?: Lane,
  ) {
    this.limit = pLimit(size.atOnce);
  }

  get waiting(): number {
    return this.limit.pendingCount;
  }

  /** Gives the way to leave, which may be called more than once. */
  async enter(): Promise<() => void> {
    const leave = await this.takePlace();
    try {
      const leaveOuter = await this.outer?.enter();
      return () => {
        leaveOuter?.();
        leave();
      };
    } catch (error) {
      leave();
      throw error;
    }
  }

  async run<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const leave = await this.enter();
    try {
      return await work();
    } finally {
      leave();
    }
  }

  private takePlace(): Promise<() => void> {
    return new Promise((admit, refuse) => {
      if (this.count >= this.size.atOnce + this.size.waiting) throw tooManyRequests();
      this.count++;
      let gaveUp = false;
      const timer = setTimeout(() => {
        gaveUp = true;
        refuse(tooManyRequests());
      }, longestWaitMs);
      void this.limit(async () => {
        clearTimeout(timer);
        if (!gaveUp) await new Promise<void>((leave) => admit(() => leave()));
        this.count--;
      });
    });
  }
}

function tooManyRequests(): DomainError {
  return new DomainError('too-often', 'too_many_requests', { seconds: 2 });
}
