import type { Step, StepResult } from '@taintdeck/planning';
import pLimit from 'p-limit';

const batchMs = 200;

/** The steps that a run has yet to do, and the results that it has yet to store. */
export class StepBuffer {
  private open = new Map<number, Step>();
  private readonly unsaved = new Map<number, StepResult>();
  private readonly inTurn = pLimit(1);
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly save: (results: readonly StepResult[]) => Promise<unknown>) {}

  load(steps: readonly Step[]): void {
    this.open = new Map(steps.map((step) => [step.position, step]));
  }

  steps(): Step[] {
    return [...this.open.values()];
  }

  put(result: StepResult): void {
    const { position, outcome, written } = result;
    const step = this.open.get(position);
    if (step && outcome === 'unfinished') this.open.set(position, { ...step, written });
    else this.open.delete(position);
    this.unsaved.set(position, result);
    // What fails to be saved stays unsaved, and fails the run's last flush.
    this.timer ??= setTimeout(() => void this.flush().catch(() => undefined), batchMs);
  }

  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.inTurn(async () => {
      const batch = [...this.unsaved.values()];
      if (batch.length > 0) await this.save(batch);
      for (const result of batch)
        if (this.unsaved.get(result.position) === result) this.unsaved.delete(result.position);
    });
  }
}
