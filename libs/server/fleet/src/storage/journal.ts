import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  appendChanges,
  lockChain,
  writeVersions,
  type ChangeDraft,
  type VersionWrite,
  type WriteIntent,
} from '@taintdeck/history';
import { DomainError, log } from '@taintdeck/platform';
import { subjectKey, type Subject } from '@taintdeck/scheduling';
import {
  isRefusedValue,
  isUniqueViolation,
  storableJson,
  type Database,
  type Transaction,
} from '@taintdeck/store';
import pRetry from 'p-retry';
import type { ClusterHealth } from '../directory/cluster-directory';
import { leaseLost, leaseSeconds, type Lease } from './leases';
import { writeShards, type ShardWrite } from './shards';

/** What goes into the database together or not at all. */
export interface JournalEntry {
  readonly versions?: readonly VersionWrite[];
  readonly changes?: readonly ChangeDraft[];
  readonly shards?: readonly ShardWrite[];
  readonly intent?: { readonly id: string; readonly intent: WriteIntent };
  readonly resolvedIntents?: readonly string[];
  readonly progress?: Progress;
}

export type PodsByNamespace = readonly (readonly [namespace: string, count: number])[];

export interface Progress {
  readonly health?: ClusterHealth;
  readonly podsByNamespace?: PodsByNamespace;
  readonly observedAt?: string;
  readonly nodeCursor?: string;
  readonly baselineAt?: string;
  readonly workloadsKnown?: boolean;
  readonly refreshAnswered?: number;
}

interface JournalOptions {
  /** Told of each failed try. Without it there is only one. */
  readonly onFailure?: (error: unknown) => void;
  readonly onCommit?: (entries: readonly JournalEntry[]) => void;
  readonly onClose?: () => void;
}

interface Waiter {
  readonly position: number;
  readonly resolve: () => void;
  readonly reject: (error: Error) => void;
}

const namedSubjects = 20;
const batchSize = 400;
const retryMs = 500;

/**
 * Writes one cluster's entries in order, in short transactions that the lease's epoch guards.
 * Through a database outage it keeps them and tries again; a lost lease ends it for good.
 * A record that the database will never take is set aside, so that one object cannot hold up the rest.
 */
export class Journal {
  private readonly queue: JournalEntry[] = [];
  private waiters: Waiter[] = [];
  private written = 0;
  private draining = false;
  private failure: Error | null = null;
  private readonly refused = new Map<string, Subject>();
  /** On the monotonic clock: when the last transaction began that found the lease held, and renewed it. */
  heldAt = -Infinity;

  constructor(
    private readonly database: Database,
    private readonly lease: Lease,
    private readonly options: JournalOptions = {},
  ) {}

  get backlog(): number {
    return this.queue.length;
  }

  get closed(): boolean {
    return this.failure !== null;
  }

  /** The objects whose latest record was set aside. */
  setAside(): Subject[] {
    return [...this.refused.values()].slice(-namedSubjects);
  }

  append(entry: JournalEntry): void {
    if (this.failure) return;
    this.queue.push(entry);
    if (!this.draining) void this.drain();
  }

  /** Resolves when everything appended so far is committed. */
  flushed(): Promise<void> {
    if (this.failure) return Promise.reject(this.failure);
    if (this.queue.length === 0) return Promise.resolve();
    return new Promise((resolve, reject) =>
      this.waiters.push({ position: this.written + this.queue.length, resolve, reject }),
    );
  }

  close(cause: Error = leaseLost(this.lease.clusterName)): void {
    this.failure ??= cause;
    this.queue.length = 0;
    this.options.onClose?.();
    for (const { reject } of this.waiters.splice(0)) reject(this.failure);
  }

  private async drain(): Promise<void> {
    this.draining = true;
    await nextTurn();
    while (this.queue.length > 0) {
      const batch = this.queue.slice(0, batchSize);
      await this.commitOrSetAside(batch).catch((error: unknown) => {
        if (!(error instanceof DomainError))
          log.error({ err: error, cluster: this.lease.clusterName }, 'Records could not be stored');
        this.close(error as Error);
      });
      if (this.failure) break;
      this.queue.splice(0, batch.length);
      this.written += batch.length;
      for (const { position, resolve } of this.waiters) if (position <= this.written) resolve();
      this.waiters = this.waiters.filter(({ position }) => position > this.written);
      this.options.onCommit?.(batch);
    }
    this.draining = false;
  }

  /** Halves a batch that holds a refused value, until the entry that has it is alone. */
  private async commitOrSetAside(entries: readonly JournalEntry[]): Promise<void> {
    try {
      await this.commit(entries);
      if (this.refused.size > 0) for (const key of subjectsIn(entries).keys()) this.refused.delete(key);
    } catch (error) {
      if (!isRefusedValue(error) || !entries.some(hasRecords)) throw error;
      const half = Math.floor(entries.length / 2);
      if (half > 0) {
        await this.commitOrSetAside(entries.slice(0, half));
        await this.commitOrSetAside(entries.slice(half));
        return;
      }
      await this.commit(entries.map((entry) => ({ ...entry, versions: [], changes: [] })));
      for (const [key, subject] of subjectsIn(entries)) {
        log.error({ err: error, cluster: this.lease.clusterName, subject }, 'A record was set aside');
        this.refused.set(key, subject);
      }
    }
  }

  private commit(entries: readonly JournalEntry[]): Promise<void> {
    const { onFailure } = this.options;
    const batchId = randomUUID();
    let changes = entries.flatMap((entry) => entry.changes ?? []);
    const attempt = async (): Promise<void> => {
      if (this.failure) return;
      const started = performance.now();
      const renewed = await this.database.prisma.$transaction((transaction) =>
        this.write(transaction, batchId, entries, changes),
      );
      if (renewed) this.heldAt = started;
    };
    return pRetry(attempt, {
      retries: onFailure ? Infinity : 0,
      minTimeout: retryMs,
      factor: 1,
      unref: true,
      shouldRetry: ({ error }) => {
        if (error instanceof DomainError || (isRefusedValue(error) && entries.some(hasRecords))) return false;
        // A cluster restored from an etcd backup gives out resource versions a second time.
        if (isUniqueViolation(error))
          changes = changes.map((change) => ({ ...change, resourceVersion: null }));
        onFailure?.(error);
        return true;
      },
    });
  }

  /** False when an earlier try was committed after all, and nothing is left to do. */
  private async write(
    transaction: Transaction,
    batchId: string,
    entries: readonly JournalEntry[],
    changes: readonly ChangeDraft[],
  ): Promise<boolean> {
    const { clusterId, leaseEpoch } = this.lease;
    const head = await lockChain(transaction, clusterId);
    if (head.leaseEpoch !== leaseEpoch) throw leaseLost(this.lease.clusterName);
    if (head.lastBatch === batchId) return false;
    const versions = entries.flatMap((entry) => entry.versions ?? []);
    const shards = entries.flatMap((entry) => entry.shards ?? []);
    const progress = latestProgress(entries);
    const stateChanged = shards.length > 0 || progress.health !== undefined;
    await transaction.$executeRaw`
      UPDATE cluster_leases SET
        last_batch = ${batchId},
        expires_at = CASE WHEN holder IS NULL OR expires_at IS NULL THEN expires_at ELSE now() + make_interval(secs => ${leaseSeconds}) END,
        revision = revision + ${Number(stateChanged)},
        node_revision = node_revision + ${Number(versions.some(({ category }) => category === 'Node'))},
        health = COALESCE(${progress.health ? storableJson(progress.health) : null}::jsonb, health),
        pods_by_namespace = COALESCE(${progress.podsByNamespace ? storableJson(progress.podsByNamespace) : null}::jsonb, pods_by_namespace),
        observed_at = COALESCE(${progress.observedAt ?? null}::timestamptz, observed_at),
        node_cursor = COALESCE(${progress.nodeCursor ?? null}, node_cursor),
        baseline_at = COALESCE(baseline_at, ${progress.baselineAt ?? null}::timestamptz),
        workloads_known = workloads_known OR ${progress.workloadsKnown ?? false},
        refresh_answered = GREATEST(refresh_answered, ${progress.refreshAnswered ?? 0})
      WHERE cluster_id = ${clusterId}`;
    await writeVersions(transaction, clusterId, versions);
    await appendChanges(transaction, clusterId, head, changes);
    await writeShards(transaction, clusterId, shards);
    await writeIntents(transaction, clusterId, entries);
    return true;
  }
}

/** What an entry leaves undefined does not take back what an earlier one said. */
export function latestProgress(entries: readonly JournalEntry[]): Progress {
  const said = entries.flatMap(({ progress = {} }) => Object.entries(progress));
  return Object.fromEntries(said.filter(([, value]) => value !== undefined));
}

function hasRecords({ versions = [], changes = [] }: JournalEntry): boolean {
  return versions.length + changes.length > 0;
}

function subjectsIn(entries: readonly JournalEntry[]): Map<string, Subject> {
  const keys = entries.flatMap(({ versions = [], changes = [] }) => [
    ...versions.map(({ subject }) => subject),
    ...changes.map(({ subjectKind: kind, namespace, name }) => subjectKey({ kind, namespace, name })),
  ]);
  return new Map(
    keys.map((key) => {
      const [kind = '', namespace = '', ...name] = key.split('/');
      return [key, { kind, namespace: namespace || null, name: name.join('/') }];
    }),
  );
}

async function writeIntents(
  transaction: Transaction,
  clusterId: string,
  entries: readonly JournalEntry[],
): Promise<void> {
  const added = entries.flatMap(({ intent }) => intent ?? []);
  const resolved = entries.flatMap(({ resolvedIntents }) => resolvedIntents ?? []);
  if (added.length > 0) {
    await transaction.$executeRaw`
      INSERT INTO write_intents (id, cluster_id, intent)
      SELECT id, ${clusterId}, intent FROM jsonb_to_recordset(${storableJson(added)}::jsonb) AS added (id text, intent jsonb)
      ON CONFLICT DO NOTHING`;
  }
  if (resolved.length > 0)
    await transaction.$executeRaw`DELETE FROM write_intents WHERE id = ANY(${resolved})`;
}
