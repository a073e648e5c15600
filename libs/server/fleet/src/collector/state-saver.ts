import { isDeepStrictEqual } from 'node:util';
import { log, Loop, type Clock, type LiveEvents } from '@taintdeck/platform';
import { recordFormat, type ClusterHealth } from '../directory/cluster-directory';
import type { RecordingStatus } from '../directory/recording-status';
import type { Journal } from '../storage/journal';
import type { Lease } from '../storage/leases';
import type { Mirror } from '../storage/mirror';
import type { Observer } from './observer';
import type { WriteGateway } from './write-gateway';

interface Sources {
  readonly mirror: Mirror;
  readonly observer: Observer;
  readonly gateway: WriteGateway;
  readonly journal: Journal;
  version(): string | null;
}

const writeBehindMs = 500;

/** Keeps the stored state and health of one cluster up with what is seen. It writes only what has changed. */
export class StateSaver {
  readonly loop: Loop;
  private saved: { health?: ClusterHealth; contact?: number | null; nodeCursor?: string } = {};

  constructor(
    private readonly lease: Lease,
    private readonly sources: Sources,
    private readonly context: {
      readonly clock: Clock;
      readonly events: LiveEvents;
      readonly recording: RecordingStatus;
    },
  ) {
    this.loop = new Loop(`Saving the state of ${lease.clusterName}`, 60_000, () => this.save());
  }

  saveSoon(urgent = false): void {
    this.loop.wake(urgent ? 0 : writeBehindMs);
  }

  /** Health goes last, so that a cluster is called live only once its state is stored. */
  async save({ final = false } = {}): Promise<void> {
    const { mirror, observer, gateway, journal } = this.sources;
    const { storedUntil } = this.context.recording;
    const { clusterId, leaseEpoch } = this.lease;
    if (journal.closed) return;
    const now = this.context.clock.now().getTime();
    observer.recordGathered(now);
    if (observer.liveSince !== null) gateway.expire(now, observer.liveSince);
    const contact = observer.coverage.lastContact;
    const health = {
      format: recordFormat,
      ...observer.health,
      ...mirror.count(),
      unknownKinds: observer.unknownKinds(),
      setAside: journal.setAside(),
      version: this.sources.version(),
    };
    // A pod that has just gone is put down to a taint only in the next round.
    if (mirror.isDirty) this.saveSoon();
    // The renewal passes over a lease row that is being written to, which a busy cluster's can often be.
    await mirror.writeBehind(journal, { observedAt: storedUntil.get(clusterId)?.at.toISOString() });
    const before = this.saved;
    const podsByNamespace = mirror.recountNamespaces({ now: health.status !== before.health?.status });
    if (podsByNamespace) journal.append({ progress: { podsByNamespace } });
    const healthChanged = !isDeepStrictEqual(health, before.health);
    const at = contact === null ? undefined : new Date(contact);
    const nodeCursor = observer.recordedNodeCursor;
    if (healthChanged || final || (contact !== before.contact && nodeCursor !== before.nodeCursor)) {
      this.saved = { health, contact, nodeCursor };
      journal.append({
        progress: { observedAt: at?.toISOString(), nodeCursor, health: healthChanged ? health : undefined },
      });
    }
    await journal.flushed();
    if (at) storedUntil.set(clusterId, { leaseEpoch, at });
    if (healthChanged) await this.announce(health, before.health);
  }

  private async announce(health: ClusterHealth, before: ClusterHealth | undefined): Promise<void> {
    if (isDeepStrictEqual({ ...health, podCount: 0 }, { ...before, podCount: 0 })) return;
    const { status, error: cause } = health;
    const cluster = this.lease.clusterName;
    if (status !== before?.status)
      log[cause ? 'warn' : 'debug']({ cluster, cause }, `The cluster is ${status}`);
    await this.context.events.raise('clusters', cluster);
  }
}
