import { log } from '../errors/log';

/** Work that repeats and never overlaps itself. A failure is logged once, and the next round tries again. */
export class Loop {
  private running: Promise<void> | null = null;
  private stopped = false;
  private woken = false;
  private endPause: (() => void) | null = null;

  constructor(
    private readonly name: string,
    private readonly intervalMs: number,
    private readonly work: () => Promise<void>,
  ) {}

  start(): void {
    this.running ??= this.run();
  }

  /** Starts the next round now, or as soon as the present one ends. */
  wake(): void {
    this.woken = true;
    this.endPause?.();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    await this.running;
  }

  private async run(): Promise<void> {
    let failing = false;
    while (!this.stopped) {
      this.woken = false;
      try {
        await this.work();
        failing = false;
      } catch (error) {
        if (!failing) log.error({ err: error }, `${this.name} failed, and will be tried again`);
        failing = true;
      }
      await this.pause();
    }
  }

  private pause(): Promise<void> {
    return new Promise((resolve) => {
      // Loops that kept in step would make one long stall of their many short rounds.
      const timer = setTimeout(resolve, this.woken ? 0 : this.intervalMs * (1 - Math.random() / 10));
      this.endPause = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
