import { log } from '../errors/log';

const retryMs = { first: 250, most: 5000 };

/** Long work ends early when the signal is aborted. */
export type Work = (stopped: AbortSignal) => Promise<unknown>;

/**
 * Work that repeats and never overlaps itself. A failure is logged once, and tried again soon.
 * Wake it when there is something to do: the interval is a safety net, and should be long.
 */
export class Loop {
  private running: Promise<void> | null = null;
  private readonly stopping = new AbortController();
  private dueAt = Infinity;
  private timer: NodeJS.Timeout | undefined;
  private endPause: (() => void) | null = null;

  constructor(
    private readonly name: string,
    private readonly intervalMs: number,
    private readonly work: Work,
  ) {}

  start(): void {
    this.running ??= this.run();
  }

  /** Starts a round within that time, or as soon as the present one ends. Any round answers all earlier calls. */
  wake(withinMs = 0): void {
    this.dueAt = Math.min(this.dueAt, performance.now() + withinMs);
    if (!this.endPause) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(this.endPause, Math.max(0, this.dueAt - performance.now()));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.wake();
    await this.running;
  }

  private async run(): Promise<void> {
    let failures = 0;
    while (!this.stopping.signal.aborted) {
      this.dueAt = Infinity;
      try {
        await this.work(this.stopping.signal);
        failures = 0;
      } catch (error) {
        if (failures === 0) log.error({ err: error }, `${this.name} failed, and will be tried again`);
        this.wake(Math.min(retryMs.most, retryMs.first * 2 ** failures++));
      }
      await new Promise<void>((resolve) => {
        this.endPause = resolve;
        this.wake(this.intervalMs);
      });
      this.endPause = null;
    }
  }
}
