import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { ClusterDirectory, ClusterStates, Collectors, type ClusterEntry } from '@taintdeck/fleet';
import { KubeError } from '@taintdeck/kube';
import { DomainError } from '@taintdeck/platform';
import { reason, type ClusterState, type Reason } from '@taintdeck/scheduling';
import type { Part, States } from '../store/plan-model';

export interface Observation {
  readonly cluster: ClusterEntry;
  readonly state: ClusterState;
  readonly observedAt: string | null;
  /** Why this is only the last known state. */
  readonly fault: Reason | null;
}

const ourOwnFaults = new Set(['cluster_lease_lost', 'database_unavailable', 'kube_stopped']);

const promptMs = 4000;
const largePodCount = 5000;

export type Age = 'fresh' | 'prompt' | 'current';

type Named = Pick<Part, 'clusterId'>;

/** How plans look at clusters. These states are unfiltered: what is made of them is filtered on its way out. */
@Injectable()
export class Observations {
  constructor(
    private readonly directory: ClusterDirectory,
    private readonly states: ClusterStates,
    private readonly collectors: Collectors,
  ) {}

  /** No older than this call, or else the last known state with the reason. */
  async fresh(cluster: ClusterEntry): Promise<Observation> {
    if (cluster.status === 'snapshot') return this.current(cluster);
    const observedAt = new Date().toISOString();
    for (let attempt = 1; ; attempt++) {
      try {
        return { cluster, state: await this.states.fresh(cluster), observedAt, fault: null };
      } catch (error) {
        // Its lease is on the move, and the next holder will answer.
        if (attempt < 3 && error instanceof DomainError && ourOwnFaults.has(error.reason.code)) continue;
        return { ...(await this.current(cluster)), fault: faultOf(error) };
      }
    }
  }

  async current(cluster: ClusterEntry): Promise<Observation> {
    const behind = cluster.status === 'unreachable' || cluster.status === 'syncing';
    const fault = behind ? (cluster.error ?? reason('cluster_not_fresh', { name: cluster.name })) : null;
    const observedAt = cluster.observedAt?.toISOString() ?? null;
    return { cluster, state: await this.states.current(cluster), observedAt, fault };
  }

  /**
   * For a preview. To prove that a large cluster's watches are up to date takes a second,
   * and apply will do that; a watch that is live here is milliseconds behind.
   */
  recent(cluster: ClusterEntry): Promise<Observation> {
    const trusted = cluster.health.podCount > largePodCount && this.collectors.of(cluster.id)?.isLive;
    return trusted ? this.current(cluster) : this.fresh(cluster);
  }

  /** Fresh, unless the cluster takes longer to answer than an expiry can wait. */
  async prompt(cluster: ClusterEntry): Promise<Observation> {
    const answer = await Promise.race([this.fresh(cluster), sleep(promptMs, null, { ref: false })]);
    if (answer) return answer;
    const known = await this.current(cluster);
    return { ...known, fault: known.fault ?? reason('cluster_not_fresh', { name: cluster.name }) };
  }

  /** Leaves out clusters that have been removed. */
  async ofParts(parts: readonly Named[], age: Age): Promise<Observation[]> {
    const observed = await Promise.all(
      parts.map(async ({ clusterId }) => {
        const cluster = await this.directory.byId(clusterId);
        return cluster ? [await this[age](cluster)] : [];
      }),
    );
    return observed.flat();
  }

  /** For labels. A plan can be read and cancelled although nothing is known of its cluster any more. */
  async statesOf(parts: readonly Named[]): Promise<States> {
    const unknown = (error: unknown): Observation[] => {
      if (error instanceof DomainError) return [];
      throw error;
    };
    const observed = await Promise.all(parts.map((part) => this.ofParts([part], 'current').catch(unknown)));
    return statesIn(observed.flat());
  }
}

export function statesIn(observations: readonly Observation[]): States {
  return new Map(observations.map(({ cluster, state }) => [cluster.id, state]));
}

/** What is wrong with a cluster, as opposed to a fault of ours, which is thrown on. */
export function faultOf(error: unknown): Reason {
  const known = error instanceof KubeError || error instanceof DomainError;
  if (known && !ourOwnFaults.has(error.reason.code)) return error.reason;
  throw error;
}
