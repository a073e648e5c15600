import type { Query, QueryClient } from '@tanstack/react-query';
import type { LiveEvent } from '@taintdeck/contract';

/** Which events make a query out of date. */
export interface Interest {
  readonly topics: readonly string[];
  readonly past: boolean;
  readonly clusters: readonly string[] | null;
}

/** The first event of a topic acts at once; those in the pause after it act together at its end. */
function pauseAfter(topic: string): number {
  if (['nodes', 'changes', 'plans'].includes(topic)) return 150;
  return topic === 'state' ? 2000 : 500;
}

/** Turns live events into reads, with at most one in flight for each query and none forgotten. */
export class Refresher {
  private readonly paused = new Map<string, Set<string | null>>();
  private readonly reading = new Map<Query, { again: boolean }>();

  constructor(private readonly client: QueryClient) {}

  receive({ topic, cluster }: LiveEvent): void {
    const waiting = this.paused.get(topic);
    if (waiting) waiting.add(cluster);
    else this.act(topic, new Set([cluster]));
  }

  private act(topic: string, clusters: ReadonlySet<string | null>): void {
    const waiting = new Set<string | null>();
    this.paused.set(topic, waiting);
    setTimeout(() => {
      this.paused.delete(topic);
      if (waiting.size > 0) this.act(topic, waiting);
    }, pauseAfter(topic));

    for (const query of this.client.getQueryCache().getAll()) {
      const interest = query.meta?.interest as Interest | undefined;
      if (interest && concerns(interest, topic, clusters)) void this.read(query);
    }
  }

  private async read(query: Query): Promise<void> {
    query.invalidate();
    const running = this.reading.get(query);
    if (running) {
      running.again = true;
      return;
    }
    const turn = { again: true };
    this.reading.set(query, turn);
    while (turn.again) {
      // A read under way may have begun before the change. Cancelling it would starve a slow one.
      await query.promise?.catch(() => undefined);
      turn.again = false;
      await this.client.invalidateQueries({ predicate: (one) => one === query }, { cancelRefetch: false });
    }
    this.reading.delete(query);
  }
}

function concerns(interest: Interest, topic: string, clusters: ReadonlySet<string | null>): boolean {
  if (interest.past) return false;
  if (topic === 'ready') return true;
  if (!interest.topics.includes(topic)) return false;
  return (
    interest.clusters === null || clusters.has(null) || interest.clusters.some((one) => clusters.has(one))
  );
}
