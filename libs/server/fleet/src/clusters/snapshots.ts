import { Injectable } from '@nestjs/common';
import { AccessLog } from '@taintdeck/access';
import { putSnapshot, removeSampleFleet } from '@taintdeck/contract';
import { ManifestError, readManifests } from '@taintdeck/manifests';
import {
  Clock,
  DomainError,
  Handles,
  LiveEvents,
  type Actor,
  type Call,
  type Reply,
} from '@taintdeck/platform';
import type { Labels } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { importSnapshot, type Imported } from '../collector/import-snapshot';
import { ClusterDirectory, isSnapshot, type ClusterEntry } from '../directory/cluster-directory';
import { ClusterRegistry } from './cluster-registry';
import { ClusterRemoval } from './cluster-removal';
import { ClusterViews } from './cluster-views';
import { Fleet } from '../reading/fleet';

/** Read-only clusters made from files. */
@Injectable()
export class Snapshots {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly directory: ClusterDirectory,
    private readonly fleet: Fleet,
    private readonly registry: ClusterRegistry,
    private readonly removal: ClusterRemoval,
    private readonly views: ClusterViews,
    private readonly accessLog: AccessLog,
    private readonly events: LiveEvents,
  ) {}

  /** The whole file is read before anything is stored, so a bad one leaves the last snapshot as it was. */
  @Handles(putSnapshot)
  async put({
    actor,
    params: { name },
    file: bytes,
  }: Call<typeof putSnapshot>): Promise<Reply<typeof putSnapshot>> {
    const existing = await this.directory.byName(name);
    if (existing && !isSnapshot(existing)) throw new DomainError('conflict', 'cluster_is_live', { name });
    const { records, unread, notes } = await readManifests(
      [{ name: 'upload', bytes }],
      existing?.settings,
    ).catch((error: unknown) => {
      throw error instanceof ManifestError
        ? new DomainError(error.tooLarge ? 'too-large' : 'invalid', error.reason)
        : error;
    });
    // The upload is the user's own: it must not inherit a made-up history, nor go when the samples go.
    if (existing?.source === 'sample') await this.removal.remove({ actor, params: { name } });
    await this.store(actor, await this.open(actor, { name, source: 'snapshot' }), { records, unread });
    return { ...(await this.views.get(actor, name)), notes };
  }

  @Handles(removeSampleFleet)
  async removeSamples({ actor }: Call<typeof removeSampleFleet>): Promise<{ done: true }> {
    for (const { name, source } of await this.directory.active()) {
      if (source === 'sample') await this.removal.remove({ actor, params: { name } });
    }
    return { done: true };
  }

  /** The cluster of that name, which is made if there is none. */
  async open(
    actor: Actor,
    wanted: { name: string; source: 'snapshot' | 'sample'; labels?: Labels },
  ): Promise<ClusterEntry> {
    const { name, source } = wanted;
    // A sample is always new, so that no two weeks are stored for one.
    if (source === 'sample' || !(await this.directory.byName(name)))
      await this.registry.create(actor, wanted);
    const cluster = await this.fleet.cluster(actor, name);
    if (!isSnapshot(cluster)) throw new DomainError('conflict', 'cluster_is_live', { name });
    return cluster;
  }

  async store(actor: Actor, cluster: ClusterEntry, contents: Imported): Promise<void> {
    const { name } = cluster;
    await importSnapshot(this.database, this.clock, cluster, contents);
    await this.accessLog.record(actor, { action: 'cluster.snapshot-uploaded', target: name, cluster: name });
    await this.events.raise('clusters', name);
  }
}
