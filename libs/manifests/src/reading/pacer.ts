import { setImmediate } from 'node:timers/promises';

const turnMilliseconds = 20;

/** Lets a server answer other requests during a long read. */
export class Pacer {
  private turnEnds = performance.now() + turnMilliseconds;

  async pause(): Promise<void> {
    if (performance.now() < this.turnEnds) return;
    await setImmediate();
    this.turnEnds = performance.now() + turnMilliseconds;
  }
}
