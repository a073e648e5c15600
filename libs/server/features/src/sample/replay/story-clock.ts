import { Clock } from '@taintdeck/platform';

export const hour = 60;
export const day = 24 * hour;

/** The time of a story. It only goes forward, and runs what has fallen due on its way. */
export class StoryClock extends Clock {
  private readonly agenda: { readonly at: number; readonly happen: () => void }[] = [];
  private time: number;

  constructor(private readonly end: Date) {
    super();
    this.time = this.minutesAgo(7 * day).getTime();
  }

  now(): Date {
    return new Date(this.time);
  }

  /** Counted back from the end of the story. */
  minutesAgo(minutes: number): Date {
    return new Date(this.end.getTime() - minutes * 60_000);
  }

  at(instant: Date, happen: () => void): void {
    const at = instant.getTime();
    this.agenda.splice(this.agenda.findLastIndex((entry) => entry.at <= at) + 1, 0, { at, happen });
  }

  after(seconds: number, happen: () => void): void {
    this.at(new Date(this.time + seconds * 1000), happen);
  }

  goTo(minutesAgo: number): void {
    this.waitUntil(this.minutesAgo(minutesAgo));
  }

  wait(seconds: number): void {
    this.waitUntil(new Date(this.time + seconds * 1000));
  }

  /** What is due at that very instant is left for the next wait. */
  waitUntil(instant: Date): void {
    const until = instant.getTime();
    if (until < this.time || instant > this.end)
      throw new Error(`The story cannot go from ${this.now().toISOString()} to ${instant.toISOString()}.`);
    for (let next = this.agenda[0]; next && next.at < until; next = this.agenda[0]) {
      this.agenda.shift();
      this.time = next.at;
      next.happen();
    }
    this.time = until;
  }
}
