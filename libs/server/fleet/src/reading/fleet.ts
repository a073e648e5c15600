import { Injectable } from '@nestjs/common';
import { holdsRole, namespaceScopeOf, type RoleRule, type NamespaceScope } from '@taintdeck/access';
import type { NodeVersion } from '@taintdeck/history';
import { Clock, DomainError, type Actor } from '@taintdeck/platform';
import { matchesLabelSelector, parseLabelSelector, type ClusterState } from '@taintdeck/scheduling';
import { ClusterDirectory, type ClusterEntry } from '../directory/cluster-directory';
import { ClusterStates } from './cluster-states';
import { faultFor } from '../directory/connection-details';
import { orMissing, type UnreadCluster } from './unread-clusters';
import { visibleState } from './visible-state';

export interface VisibleCluster extends ClusterEntry {
  readonly scope: NamespaceScope;
  readonly seesConnection: boolean;
}

export interface ClusterFilter {
  readonly cluster?: string;
  readonly clusters?: readonly string[];
  /** The clusters that existed then, including any that have been removed since. */
  readonly at?: string;
}

export interface ClusterNodes {
  readonly cluster: VisibleCluster;
  readonly nodes: readonly NodeVersion[];
}

/** A caller whose clock is this much ahead still means the present. */
const clockSkewMs = 60_000;

/**
 * The clusters and their contents as one actor may see them. Every feature reads through here,
 * so what is hidden cannot be told from what does not exist.
 */
@Injectable()
export class Fleet {
  constructor(
    private readonly directory: ClusterDirectory,
    private readonly states: ClusterStates,
    private readonly clock: Clock,
  ) {}

  /**
   * `selector` is matched against the labels of clusters. It passes over the sample fleet once there is another
   * cluster, so that made-up data never decides a check or a plan that was meant for `env=prod`.
   */
  async clusters(
    actor: Actor,
    filter: ClusterFilter & { readonly selector?: string } = {},
  ): Promise<VisibleCluster[]> {
    const selector = filter.selector === undefined ? null : parseLabelSelector(filter.selector);
    const entries =
      filter.at === undefined ? await this.directory.active() : await this.existingAt(new Date(filter.at));
    const visible = visibleAmong(entries, actor, filter, 'read');
    if (!selector) return visible;
    const onlySamples = entries.every(({ source }) => source === 'sample');
    return visible.filter(
      ({ labels, source }) => (onlySamples || source !== 'sample') && matchesLabelSelector(selector, labels),
    );
  }

  async cluster(actor: Actor, name: string, at?: string): Promise<VisibleCluster> {
    const entries =
      at === undefined ? [await this.directory.byName(name)] : await this.existingAt(new Date(at));
    const [cluster] = visibleAmong(
      entries.filter((entry) => entry !== null),
      actor,
      { cluster: name },
      'read',
    );
    if (!cluster) throw notFound(name);
    return cluster;
  }

  /** For history: a name also stands for the removed clusters that had it. `rule` keeps to grants of one role. */
  async everSeen(
    actor: Actor,
    filter: ClusterFilter = {},
    rule: RoleRule = 'read',
  ): Promise<VisibleCluster[]> {
    return visibleAmong(await this.directory.everSeen(), actor, filter, rule);
  }

  async state(cluster: VisibleCluster, at?: string): Promise<ClusterState> {
    const state = at === undefined ? this.states.current(cluster) : this.states.at(cluster, new Date(at));
    return visibleState(await state, cluster.scope);
  }

  nodes(cluster: VisibleCluster, at?: string): Promise<readonly NodeVersion[]> {
    return this.states.nodes(cluster, at === undefined ? null : new Date(at));
  }

  /** The recorded nodes of each cluster that can give them. The others are named in `missing`. */
  async nodesOfEach(
    actor: Actor,
    { cluster: name, clusters, at }: ClusterFilter,
  ): Promise<{ read: ClusterNodes[]; missing: UnreadCluster[] }> {
    const read: ClusterNodes[] = [];
    const missing: UnreadCluster[] = [];
    for (const cluster of await this.clusters(actor, { cluster: name, clusters, at })) {
      const nodes = await orMissing(cluster, this.nodes(cluster, at), missing);
      if (nodes) read.push({ cluster, nodes });
    }
    return { read, missing };
  }

  /** Of the clusters that have had one name, the first that was not yet removed then. */
  private async existingAt(at: Date): Promise<ClusterEntry[]> {
    if (at.getTime() > this.clock.now().getTime() + clockSkewMs)
      throw new DomainError('invalid', 'instant_in_future', { at: at.toISOString() });
    const entries = (await this.directory.everSeen()).filter(
      ({ removedAt }) => removedAt === null || removedAt > at,
    );
    return entries.filter(({ name }, index) => name !== entries[index - 1]?.name);
  }
}

function visibleAmong(
  entries: readonly ClusterEntry[],
  actor: Actor,
  filter: ClusterFilter,
  rule: RoleRule,
): VisibleCluster[] {
  const named = new Set([filter.cluster ?? [], filter.clusters ?? []].flat());
  const seesConnection = holdsRole(actor, 'admin');
  const chosen = named.size === 0 ? entries : entries.filter(({ name }) => named.has(name));
  const visible = chosen.flatMap((entry) => {
    const scope = namespaceScopeOf(actor, entry, rule);
    return scope ? [asSeen(entry, scope, seesConnection)] : [];
  });
  if (named.size === 0) return visible;
  for (const { name } of visible) named.delete(name);
  const [missing] = named;
  if (missing !== undefined) throw notFound(missing);
  return visible;
}

function asSeen(entry: ClusterEntry, scope: NamespaceScope, seesConnection: boolean): VisibleCluster {
  const { name, error, health } = entry;
  const reader = { name, seesConnection };
  return {
    ...entry,
    scope,
    seesConnection,
    error: error && faultFor(reader, error),
    health: {
      ...health,
      setAside: health.setAside.filter(({ namespace }) => namespace === null || scope.sees(namespace)),
      error: health.error && faultFor(reader, health.error),
      unreadable: health.unreadable.map(({ kind, reason }) => ({ kind, reason: faultFor(reader, reason) })),
    },
  };
}

function notFound(name: string): DomainError {
  return new DomainError('not-found', 'cluster_not_found', { name });
}
