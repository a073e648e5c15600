import { DomainError, inSlices } from '@taintdeck/platform';
import pLimit from 'p-limit';

export const mostWaiting = 16;

/** Called when its turn has come, so that it reads the cluster as it is then. */
type Simulation<Result> = () => Promise<Generator<void, Result>>;

interface Run {
  /** One for each request that waits for it. */
  readonly signals: AbortSignal[];
  readonly ended: Promise<{ result: unknown; spentMs: number }>;
}

/** One cluster's simulations: one at a time, equal ones as one, and none for callers who have all gone. */
export class SimulationQueue {
  private readonly inTurn = pLimit(1);
  private readonly runs = new Map<string, Run>();

  constructor(private readonly cluster: string) {}

  /** Simulations with the same key must give the same result. */
  run<Result>(
    key: string,
    signal: AbortSignal,
    simulation: Simulation<Result>,
  ): Promise<{ result: Result; spentMs: number }> {
    const run = this.runs.get(key) ?? this.start(key, simulation);
    run.signals.push(signal);
    return run.ended as Promise<{ result: Result; spentMs: number }>;
  }

  private start(key: string, simulation: Simulation<unknown>): Run {
    const wanted = [...this.runs.values()].filter(({ signals }) => isWanted(signals));
    if (wanted.length > mostWaiting)
      throw new DomainError('too-often', 'what_if_busy', { cluster: this.cluster, limit: mostWaiting });
    const signals: AbortSignal[] = [];
    const ended = this.inTurn(async () => {
      try {
        requireWanted(signals);
        return await inSlices(whileWanted(await simulation(), signals));
      } finally {
        this.runs.delete(key);
      }
    });
    const run = { signals, ended };
    this.runs.set(key, run);
    return run;
  }
}

function isWanted(signals: readonly AbortSignal[]): boolean {
  return signals.some(({ aborted }) => !aborted);
}

function requireWanted(signals: readonly AbortSignal[]): void {
  if (!isWanted(signals)) throw new DomainError('conflict', 'what_if_abandoned');
}

function* whileWanted<Result>(
  steps: Generator<void, Result>,
  signals: readonly AbortSignal[],
): Generator<void, Result> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    yield;
    requireWanted(signals);
  }
}
