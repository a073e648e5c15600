import { Injectable } from '@nestjs/common';
import { Clock, LiveEvents, log } from '@taintdeck/platform';
import { reason, type Reason } from '@taintdeck/scheduling';
import { causeOfFailure, Database } from '@taintdeck/store';

interface RecordingFault {
  readonly since: Date;
  readonly reason: Reason;
}

/** A connection that breaks once is no news. */
const patienceMs = 2000;
const everyCluster = '';

/** What this replica knows of its own writing, kept in memory because the database cannot be told that it fails. */
@Injectable()
export class RecordingStatus {
  private readonly failingSince = new Map<string, Date>();
  private readonly faults = new Map<string, RecordingFault>();
  /** By cluster id: all that the cluster showed until then is stored, although its row may not say so yet. */
  readonly storedUntil = new Map<string, { readonly leaseEpoch: number; readonly at: Date }>();

  constructor(
    private readonly clock: Clock,
    private readonly events: LiveEvents,
    database: Database,
  ) {
    // Postgres ends itself when it cannot write its log, as on a full disk.
    void database.embedded?.crashed.then(() => this.declare(everyCluster, clock.now(), 'other'));
  }

  /** Without a cluster, a write that concerns them all has failed. */
  failed(error: unknown, cluster = everyCluster): void {
    const now = this.clock.now();
    const since = this.failingSince.get(cluster) ?? now;
    this.failingSince.set(cluster, since);
    if (this.faults.has(cluster) || now.getTime() - since.getTime() < patienceMs) return;
    log.error({ err: error, cluster: cluster || undefined }, 'Nothing is being recorded');
    this.declare(cluster, since, causeOfFailure(error));
  }

  succeeded(cluster = everyCluster): void {
    this.failingSince.delete(cluster);
    if (this.faults.delete(cluster)) this.announce();
  }

  /** When this replica stops collecting the cluster. */
  forget({ id, name }: { readonly id: string; readonly name: string }): void {
    this.storedUntil.delete(id);
    this.succeeded(name);
  }

  /** By the cluster's name. */
  faultOf(cluster: string): RecordingFault | undefined {
    return this.faults.get(cluster) ?? this.faults.get(everyCluster);
  }

  anyFault(): RecordingFault | undefined {
    return [...this.faults.values()][0];
  }

  private declare(cluster: string, since: Date, cause: string): void {
    this.faults.set(cluster, { since, reason: reason('not_recording', { cause }) });
    this.announce();
  }

  private announce(): void {
    this.events.tellListeners({ topic: 'clusters', cluster: null });
  }
}
