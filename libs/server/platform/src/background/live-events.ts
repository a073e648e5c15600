import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { LiveEvent } from '@taintdeck/contract';
import { Database, Prisma, type Transaction } from '@taintdeck/store';
import { Loop } from './loop';

type Listener = (event: LiveEvent) => void;

/** A line for each counter: its value, its topic and its cluster. */
const countersQuery = Prisma.sql`
  SELECT string_agg(lines, E'\\n') AS text FROM (
    SELECT concat(l.sequence, ' changes ', c.name, E'\\n', l.node_revision, ' nodes ', c.name, E'\\n',
      l.revision, ' state ', c.name) AS lines
    FROM clusters c JOIN cluster_leases l ON l.cluster_id = c.id WHERE c.removed_at IS NULL
    UNION ALL
    SELECT concat(revision, ' ', topic) FROM signals
  ) counters`;

/**
 * Tells this replica's listeners what to read again, whichever replica wrote it.
 * It compares counters in the database, because NOTIFY does not work on the embedded one.
 */
@Injectable()
export class LiveEvents implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly listeners = new Set<Listener>();
  private readonly loop: Loop;
  private last: { text: string; counters: ReadonlySet<string> } | null = null;

  constructor(private readonly database: Database) {
    // The embedded database has no other writer, so its rounds are only a safety net behind `poke`.
    this.loop = new Loop('Reading revisions', database.embedded ? 10_000 : 200, () => this.compare());
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.compare();
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }

  /** Announces a topic such as `plans`. Name the cluster, so that only those who may see it are told. */
  async raise(
    topic: string,
    cluster: string | null = null,
    client: Transaction = this.database.prisma,
  ): Promise<void> {
    const key = cluster === null ? topic : `${topic} ${cluster}`;
    await client.$executeRaw`
      INSERT INTO signals (topic, revision) VALUES (${key}, 1)
      ON CONFLICT (topic) DO UPDATE SET revision = signals.revision + 1`;
    this.poke();
  }

  /** Call after a commit that raised a counter, so that listeners need not wait for the next round. */
  poke(): void {
    this.loop.wake();
  }

  /** For news that cannot go through the database. Other replicas do not hear it. */
  tellListeners(event: LiveEvent): void {
    for (const listener of this.listeners) listener(event);
  }

  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Wakes a loop whenever any replica raises one of the topics. A burst within `withinMs` makes one round. */
  wakeOn(topics: readonly string[], loop: Loop, withinMs = 0): void {
    this.listen(({ topic }) => {
      if (topics.includes(topic)) loop.wake(withinMs);
    });
  }

  private async compare(): Promise<void> {
    const [row] = await this.database.prisma.$queryRaw<{ text: string | null }[]>(countersQuery);
    const text = row?.text ?? '';
    const before = this.last;
    if (before?.text === text) return;
    this.last = { text, counters: new Set(text === '' ? [] : text.split('\n')) };
    if (before === null) return;
    for (const counter of this.last.counters) {
      if (before.counters.has(counter)) continue;
      const [, topic = '', cluster = null] = /^\d+ (\S+)(?: (.*))?$/s.exec(counter) ?? [];
      this.tellListeners({ topic, cluster });
    }
  }
}
