import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { FollowingConnection, inClusterConnection, type KubeconfigReading } from '@taintdeck/kube';
import { Config, ConfigError, LiveEvents, log, Loops } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import { Database, type Transaction } from '@taintdeck/store';
import pLimit from 'p-limit';
import { ClusterArrivals } from './cluster-arrivals';
import { bestOffer, isSamePlace, nameFault, refuseBadStart, type Offer } from './cluster-names';
import { KubeconfigSource } from './kubeconfig-source';
import type { SourceEntry, SourceReport } from './source-report';

/** A cluster from the operator's files, or the pod's own. Its credentials are never stored. */
export interface ConfiguredCluster {
  offer: Offer;
  /** Another object once its route has changed. */
  readonly connection: FollowingConnection;
  /** Since when no file has had it. */
  missingSince: number | null;
  hasLeft: boolean;
}

type Reading = KubeconfigReading & Pick<Offer, 'sourceName' | 'kind'>;

/** Reading the files again, unlike watching them, sees every way of replacing one, on every file system. */
const pollMs = 1500;
/** A file that is deleted and written again, or built context by context, breaks no watch within this time. */
const graceMs = 4000;

/** The clusters that this replica's files hold. Each replica follows its own copies. */
@Injectable()
export class ConfiguredClusters implements OnModuleInit {
  private sources: readonly KubeconfigSource[] = [];
  private ownCluster: Reading[] = [];
  private readings: readonly Reading[] = [];
  private readonly clusters = new Map<string, ConfiguredCluster>();
  private readonly unregistered = new Set<string>();
  private storedServers = new Map<string, string | null>();
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly events: LiveEvents,
    private readonly arrivals: ClusterArrivals,
    loops: Loops,
  ) {
    if (config.flags.kubeconfigs.length === 0) return;
    loops.add('Following the kubeconfig files', pollMs, async () => {
      await this.readAgain();
      await this.register();
    });
  }

  async onModuleInit(): Promise<void> {
    const { kubeconfigs, inCluster } = this.config.flags;
    this.sources = kubeconfigs.map((argument) => new KubeconfigSource(argument));
    this.ownCluster = inCluster === null ? [] : [ownCluster(inCluster)];
    const stored = await this.database.prisma.cluster.findMany({
      where: { removedAt: null },
      select: { name: true, server: true, source: true },
    });
    this.storedServers = new Map(stored.map(({ name, server }) => [name, server]));
    await this.readFiles();
    refuseBadStart(this.readings, this.readings.flatMap(offersOf));
    this.take({ atStart: true });
    await this.register();
    for (const { name, source } of stored) {
      const offer = this.unregistered.has(name) && this.clusters.get(name)?.offer;
      // Whoever can write a Secret must not be able to keep the server from starting.
      if (!offer || offer.kind === 'directory' || source === 'discovered') continue;
      throw new ConfigError(
        `${offer.file} has a cluster named ${name}, and so has one that was added in the dashboard. ` +
          'Remove that one, or give this one another name with --kubeconfig NAME=FILE.',
      );
    }
  }

  /** Also one that has left, with its last credentials. */
  get(name: string): Readonly<ConfiguredCluster> | undefined {
    return this.clusters.get(name);
  }

  reports(): SourceReport[] {
    return this.readings.map((reading) => ({
      name: reading.sourceName,
      kind: reading.kind,
      errors: reading.faults,
      entries: [
        ...offersOf(reading).map((offer) => this.entryOf(offer)),
        ...reading.skipped.map(({ file, reason }): SourceEntry => ({
          origin: file,
          cluster: null,
          state: 'skipped',
          reason,
        })),
      ],
    }));
  }

  private entryOf(offer: Offer): SourceEntry {
    const { name, file: origin, fault } = offer;
    const holder = this.clusters.get(name);
    if (holder && !holder.hasLeft && isSamePlace(holder.offer, offer))
      return { origin, cluster: name, state: 'watched', reason: fault };
    const clash = reason('source_name_in_file', { name, file: holder?.offer.file ?? '' });
    return { origin, cluster: name, state: 'skipped', reason: nameFault(name) ?? fault ?? clash };
  }

  private readAgain(): Promise<void> {
    return this.inTurn(async () => {
      await this.readFiles();
      this.take({ atStart: false });
    });
  }

  private async readFiles(): Promise<void> {
    const read = await Promise.all(
      this.sources.map(async (source) => ({
        ...(await source.read()),
        sourceName: source.name,
        kind: source.kind,
      })),
    );
    this.readings = [...read, ...this.ownCluster];
  }

  /** Later, a context that cannot be used is more likely half written than meant, and makes no cluster. */
  private take({ atStart }: { readonly atStart: boolean }): void {
    const offers = this.readings.flatMap(offersOf).filter(({ name }) => !nameFault(name));
    for (const name of new Set([...this.clusters.keys(), ...offers.map(({ name }) => name)])) {
      const known = this.clusters.get(name);
      const holder = known?.hasLeft ? undefined : known?.offer;
      const isHolder = (offer: Offer): boolean => holder !== undefined && isSamePlace(offer, holder);
      const usable = offers.filter(
        (offer) => offer.name === name && (atStart || !offer.fault || isHolder(offer)),
      );
      const offer = bestOffer(usable, holder, known?.connection.server ?? this.storedServers.get(name));
      if (offer && (!holder || isHolder(offer) || offer.route === holder.route)) this.accept(offer, known);
      else if (known && holder) this.miss(known);
    }
  }

  private accept(offer: Offer, known: ConfiguredCluster | undefined): void {
    const stays = known?.offer.route === offer.route;
    if (!stays || known.hasLeft || known.offer.sourceName !== offer.sourceName)
      this.unregistered.add(offer.name);
    const connection = stays
      ? known.connection
      : new FollowingConnection(offer.connection, () => this.readAgain());
    connection.follow(offer.connection);
    this.clusters.set(offer.name, { offer, connection, missingSince: null, hasLeft: false });
  }

  private miss(cluster: ConfiguredCluster): void {
    const { name, file } = cluster.offer;
    cluster.missingSince ??= performance.now();
    if (performance.now() - cluster.missingSince < graceMs) return;
    cluster.hasLeft = true;
    this.unregistered.delete(name);
    log.warn({ cluster: name, file }, 'The cluster is no longer in its kubeconfig');
    this.events.tellListeners({ topic: 'clusters', cluster: name });
  }

  /** A name that is taken is tried again. */
  private async register(): Promise<void> {
    for (const name of [...this.unregistered]) {
      const offer = this.clusters.get(name)?.offer;
      if (
        !offer ||
        !(await this.database.prisma.$transaction((transaction) => this.store(transaction, offer)))
      )
        continue;
      await this.events.raise('clusters', name);
      if (this.clusters.get(name)?.offer.route === offer.route) this.unregistered.delete(name);
    }
  }

  /** In one statement, because every replica does this. False when a cluster of another source has the name. */
  private async store(transaction: Transaction, offer: Offer): Promise<boolean> {
    const { name, sourceName, connection } = offer;
    const id = randomUUID();
    const [row] = await transaction.$queryRaw<{ id: string }[]>`
      INSERT INTO clusters (id, name, active_name, source, source_name, server, awaits_labels)
      VALUES (${id}, ${name}, ${name}, ${sourceOf(offer)}, ${sourceName}, ${connection.server},
        EXISTS (SELECT FROM approval_rules WHERE cluster_selector IS NOT NULL))
      ON CONFLICT (active_name) DO UPDATE SET source = excluded.source, source_name = excluded.source_name,
          server = COALESCE(NULLIF(excluded.server, ''), clusters.server)
        WHERE clusters.source IN ('kubeconfig', 'service-account')
      RETURNING id`;
    if (row?.id === id) {
      await transaction.clusterLease.create({ data: { clusterId: id } });
      await this.arrivals.announce(transaction, { id, name });
    }
    return row !== undefined;
  }
}

export function sourceOf({ kind }: Offer): 'kubeconfig' | 'service-account' {
  return kind === 'in-cluster' ? 'service-account' : 'kubeconfig';
}

function offersOf({ contexts, sourceName, kind }: Reading): Offer[] {
  return contexts.map((context) => ({ ...context, sourceName, kind }));
}

function ownCluster(name: string): Reading {
  const connection = inClusterConnection();
  if (!connection)
    throw new ConfigError('--in-cluster works only in a pod whose service account token is mounted.');
  const file = '--in-cluster';
  const contexts = [{ name, file, connection, route: connection.server, fault: null }];
  return { sourceName: file, kind: 'in-cluster', contexts, currentContext: null, faults: [], skipped: [] };
}
