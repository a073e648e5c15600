import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { lockChain, Recorder, type WriteIntent } from '@taintdeck/history';
import {
  ClusterWatcher,
  Interner,
  KubeError,
  KubeReader,
  unreadHealth,
  type Connection,
  type SocketPool,
  type WriteResult,
} from '@taintdeck/kube';
import { DomainError, log, Loop, type Clock, type LiveEvents } from '@taintdeck/platform';
import type { ClusterRecord, ClusterSettings, ClusterState, Reason, RecordKind } from '@taintdeck/scheduling';
import type { Database, SqlClient } from '@taintdeck/store';
import { recordFormat, type ClusterEntry, type ClusterHealth } from '../directory/cluster-directory';
import { WriteGateway, type Sending } from './write-gateway';
import { checkFingerprint } from './fingerprint';
import { Journal, leaseLost, type JournalEntry, type PodsByNamespace } from '../storage/journal';
import type { Contact, Lease } from '../storage/leases';
import { Mirror } from '../storage/mirror';
import { Observer } from './observer';

export interface CollectorContext {
  readonly database: Database;
  readonly clock: Clock;
  readonly events: LiveEvents;
  readonly repollSeconds: number | undefined;
  connect(cluster: ClusterEntry): Promise<Connection>;
  onWatchRestart(cluster: string, kind: RecordKind, cause: string): void;
}

const writeBehindMs = 500;
const lastWordsMs = 5000;

/** Watches one cluster and keeps its state and history, for as long as this replica holds its lease. */
export class Collector {
  /** Stored when the leases are renewed, so that a quiet cluster costs no transaction of its own. */
  contact: Contact | null = null;
  private readonly interner = new Interner();
  private readonly mirror = new Mirror();
  private readonly journal: Journal;
  private readonly loop: Loop;
  private readonly started: Promise<void>;
  private parts: { observer: Observer; recorder: Recorder; writes: WriteGateway } | null = null;
  private watcher: ClusterWatcher | null = null;
  private stopping = false;
  private version: string | null;
  private replaced: boolean;
  private saved: { health?: ClusterHealth; contact?: number | null; nodeCursor?: string } = {};
  private refreshTaken = 0;

  constructor(
    public cluster: ClusterEntry,
    readonly lease: Lease,
    private readonly context: CollectorContext,
  ) {
    this.version = cluster.health.version;
    this.replaced = cluster.replaced;
    this.journal = new Journal(context.database, lease, {
      patient: true,
      onCommit: (entries) => this.announce(entries),
    });
    this.loop = new Loop(`Saving the state of ${cluster.name}`, writeBehindMs, () => this.save());
    this.started = this.start().catch((error: unknown) => {
      log.error({ err: error, cluster: cluster.name }, 'The collector did not start');
      this.journal.close();
    });
  }

  get isLive(): boolean {
    return !this.hasEnded && !this.stopping && this.parts?.observer.health.status === 'live';
  }

  get leaseEpoch(): number {
    return this.lease.fence;
  }

  /** When the cluster last answered while every watch was running. */
  get inStepAt(): Date | null {
    const contact = this.isLive ? this.parts?.observer.coverage.lastContact : null;
    return contact ? new Date(contact) : null;
  }

  /** It has lost its lease, or could not start. */
  get hasEnded(): boolean {
    return this.journal.closed;
  }

  get isWriting(): boolean {
    return this.parts?.writes.isSending ?? false;
  }

  /** Whether `state` holds at least what is stored. */
  get hasState(): boolean {
    return this.parts !== null && !this.hasEnded;
  }

  /** Its open connections, while they work and lead where the cluster's entry says. */
  socketsTo({ connectionVersion }: ClusterEntry): SocketPool | undefined {
    return this.isLive && connectionVersion === this.cluster.connectionVersion
      ? this.watcher?.sockets
      : undefined;
  }

  /** Pass settings that were just read, which may be newer than those this collector was last given. */
  state(settings?: ClusterSettings): ClusterState {
    if (settings) this.mirror.store.setSettings(settings);
    return this.mirror.store.state();
  }

  podsByNamespace(): PodsByNamespace | undefined {
    return this.hasState ? this.mirror.store.podsByNamespace() : undefined;
  }

  /** Takes over changed settings, and answers another replica that wants fresh state. */
  update(cluster: ClusterEntry): void {
    this.replaced = cluster.replaced || (this.replaced && !this.cluster.replaced);
    this.cluster = cluster;
    this.mirror.store.setSettings(cluster.settings);
    const wanted = cluster.refreshWanted;
    if (!this.isLive || wanted <= Math.max(this.refreshTaken, cluster.refreshAnswered)) return;
    this.refreshTaken = wanted;
    this.catchUp()
      .then(() => this.save())
      .then(() => this.journal.append({ progress: { refreshAnswered: wanted } }))
      .catch(() => (this.refreshTaken = 0));
  }

  /** Resolves when `state` is no older than this call. */
  async catchUp(): Promise<void> {
    await this.started;
    if (this.hasEnded) throw leaseLost(this.cluster.name);
    if (!this.watcher)
      throw new DomainError('conflict', this.parts?.observer.health.error ?? 'cluster_not_fresh', {
        name: this.cluster.name,
      });
    await this.watcher.catchUp().catch((error: unknown) => {
      throw error instanceof KubeError ? new DomainError('conflict', error.reason) : error;
    });
  }

  /** Fences a transaction: it fails if the lease has moved on, and keeps it from moving until the end. */
  async assertLease(transaction: SqlClient): Promise<void> {
    if ((await lockChain(transaction, this.lease.clusterId)).fence !== this.lease.fence)
      throw leaseLost(this.cluster.name);
  }

  /** Stores the intent, sends the write in its turn, and sees to it that the change is recorded once, under its author. */
  async write<Written extends ClusterRecord>(
    intent: WriteIntent,
    sending: Sending<Written>,
  ): Promise<WriteResult<Written> | null> {
    await this.started;
    if (!this.parts) throw leaseLost(this.cluster.name);
    return this.parts.writes.write(intent, sending);
  }

  /** For a write that leaves no change record. Throws unless it may be sent right now. */
  async clearToWrite(): Promise<void> {
    if (!this.parts) throw leaseLost(this.cluster.name);
    await this.parts.writes.clearToWrite();
  }

  /** Resolves when every write so far has come back through the watch and is in history. */
  async readBack(): Promise<void> {
    if (!(await this.parts?.writes.echoedWithin(2000))) await this.catchUp();
    await this.journal.flushed();
  }

  recordEviction(...eviction: Parameters<Recorder['recordEviction']>): void {
    this.parts?.recorder.recordEviction(...eviction);
  }

  /** Call after `catchUp`. Resolves when every write that is known to have been stored is in history. */
  async resolveIntents(): Promise<void> {
    this.parts?.writes.resolveUnwatched(({ kind, namespace, name }) =>
      this.mirror.store.get(kind as RecordKind, namespace, name),
    );
    await this.readBack();
  }

  async stop(): Promise<void> {
    this.stopping = true;
    await this.started;
    const lastWords = (async () => {
      await this.parts?.writes.echoedWithin(1000);
      await this.watcher?.stop();
      await this.loop.stop();
      await this.save();
    })().catch(() => undefined);
    await Promise.race([lastWords, sleep(lastWordsMs, undefined, { ref: false })]);
    this.journal.close();
    await lastWords;
  }

  private obstacleToWriting(): DomainError | null {
    if (this.replaced) return new DomainError('conflict', 'cluster_replaced', { name: this.cluster.name });
    return this.stopping ? leaseLost(this.cluster.name) : null;
  }

  private async start(): Promise<void> {
    const { cluster, mirror, journal, context } = this;
    const { prisma } = context.database;
    mirror.store.setSettings(cluster.settings);
    await mirror.restore(prisma, cluster.id, this.interner);
    const recorder = await Recorder.load(prisma, cluster.id, {
      clock: context.clock,
      append: (entry) => journal.append(entry),
      poolOf: (node) => mirror.poolOf(node),
      state: () => mirror.store.state(),
    });
    const observer = new Observer(cluster, mirror, recorder, journal, () => this.loop.wake());
    this.parts = {
      observer,
      recorder,
      writes: new WriteGateway(journal, recorder, () => this.obstacleToWriting()),
    };
    try {
      this.watch(await context.connect(cluster), observer);
    } catch (error) {
      if (!(error instanceof DomainError || error instanceof KubeError)) throw error;
      observer.onHealth({ ...unreadHealth, status: 'unreachable', error: error.reason });
    }
    this.loop.start();
  }

  private watch(connection: Connection, observer: Observer): void {
    this.watcher = new ClusterWatcher(
      connection,
      {
        onList: (...list) => observer.onList(...list),
        onEvent: (...event) => observer.onEvent(...event),
        // Versions of another cluster mean nothing here.
        replayFrom: (kind) => (this.replaced ? null : observer.replayFrom(kind)),
        onReplay: (...event) => observer.onReplay(...event),
        onHealth: (health) => observer.onHealth(health),
        onContact: (at) => observer.onContact(at),
        onReconnect: () => this.identify(connection),
        onRestart: (kind, cause) => {
          observer.onRestart(kind, cause);
          this.context.onWatchRestart(this.cluster.name, kind, cause);
        },
      },
      { interner: this.interner, repollSeconds: this.context.repollSeconds },
    );
    this.watcher.start();
  }

  private async identify(connection: Connection): Promise<void> {
    const reader = new KubeReader(connection);
    try {
      const fingerprint = await reader.fingerprint();
      this.version = await reader.version().catch(() => this.version);
      if (fingerprint !== null)
        this.replaced = await checkFingerprint(this.context.database, this.cluster.id, fingerprint);
    } finally {
      reader.close();
    }
    await this.context.events.raise('clusters', this.cluster.name);
  }

  /** Health goes last, so that a cluster is called live only once its state is stored. */
  private async save(): Promise<void> {
    if (!this.parts || this.hasEnded) return;
    const { observer, writes } = this.parts;
    const now = Date.now();
    observer.recordGathered(now);
    if (observer.liveSince !== null) writes.expire(now, observer.liveSince);
    const contact = observer.coverage.lastContact;
    const health = {
      format: recordFormat,
      ...observer.health,
      ...this.mirror.count(),
      unknownKinds: observer.unknownKinds(),
      version: this.version,
    };
    // The renewal passes over a lease row that is being written to, which a busy cluster's can often be.
    await this.mirror.writeBehind(this.journal, { observedAt: this.contact?.at.toISOString() });
    const before = this.saved;
    const podsByNamespace = this.mirror.recountNamespaces({ now: health.status !== before.health?.status });
    if (podsByNamespace) this.journal.append({ progress: { podsByNamespace } });
    const healthChanged = !isDeepStrictEqual(health, before.health);
    const at = contact === null ? undefined : new Date(contact);
    const nodeCursor = observer.recordedNodeCursor;
    if (healthChanged || this.stopping || (contact !== before.contact && nodeCursor !== before.nodeCursor)) {
      this.saved = { health, contact, nodeCursor };
      this.journal.append({
        progress: { observedAt: at?.toISOString(), nodeCursor, health: healthChanged ? health : undefined },
      });
    }
    await this.journal.flushed();
    if (at) this.contact = { clusterId: this.lease.clusterId, fence: this.lease.fence, at };
    if (!healthChanged) return;
    if (isDeepStrictEqual({ ...health, podCount: 0 }, { ...before.health, podCount: 0 })) return;
    if (health.status !== before.health?.status) this.logStatus(health.status, health.error);
    await this.context.events.raise('clusters', this.cluster.name);
  }

  private logStatus(status: string, error: Reason | null): void {
    if (error) log.warn({ cluster: this.cluster.name, cause: error }, `The cluster is ${status}`);
    else log.debug({ cluster: this.cluster.name }, `The cluster is ${status}`);
  }

  private announce(entries: readonly JournalEntry[]): void {
    if (entries.some(({ changes, versions }) => changes?.length || versions?.length))
      this.context.events.poke();
  }
}
