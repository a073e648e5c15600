import type { Collector } from '@taintdeck/fleet';
import type { Step } from '@taintdeck/planning';
import type { LiveEvents } from '@taintdeck/platform';
import type { Database, Transaction } from '@taintdeck/store';
import { updateSteps } from '../store/plan-rows';

const batchMs = 200;

/** The steps of one run, saved in batches under the lease's fence. */
export class StepLedger {
  private readonly steps: Map<number, Step>;
  private readonly unsaved = new Map<number, Step>();
  private saving: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly database: Database,
    private readonly events: LiveEvents,
    private readonly collector: Collector,
    private readonly planId: string,
    steps: readonly Step[],
  ) {
    this.steps = new Map(steps.map((step) => [step.position, step]));
  }

  unfinished(): Step[] {
    return [...this.steps.values()].filter(({ finishedAt }) => finishedAt === null);
  }

  put(step: Step): void {
    this.steps.set(step.position, step);
    this.unsaved.set(step.position, step);
    // What fails to be saved stays unsaved, and fails the run's last flush.
    this.timer ??= setTimeout(() => void this.flush().catch(() => undefined), batchMs);
  }

  /** Stores what is about to be tried, for whoever resumes the run. This run itself knows better. */
  async storeAttempts(attempts: readonly Step[]): Promise<void> {
    for (const step of attempts) this.unsaved.set(step.position, step);
    await this.flush();
  }

  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const saved = this.saving.then(async () => {
      const batch = [...this.unsaved.values()];
      if (batch.length === 0) return;
      await this.database.prisma.$transaction(async (transaction) => {
        await this.collector.assertLease(transaction);
        await updateSteps(transaction, this.planId, batch);
      });
      await this.announce();
      for (const step of batch)
        if (this.unsaved.get(step.position) === step) this.unsaved.delete(step.position);
    });
    this.saving = saved.catch(() => undefined);
    return saved;
  }

  /** A write that is refused if the lease has moved on, and that browsers are told of unless `quietly`. */
  async fenced(write: (transaction: Transaction) => Promise<void>, { quietly = false } = {}): Promise<void> {
    await this.database.prisma.$transaction(async (transaction) => {
      await this.collector.assertLease(transaction);
      await write(transaction);
    });
    if (!quietly) await this.announce();
  }

  private announce(): Promise<void> {
    return this.events.raise('plans', this.collector.cluster.name);
  }
}
