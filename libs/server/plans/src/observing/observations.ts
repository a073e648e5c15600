import { Injectable } from '@nestjs/common';
import { ClusterDirectory, ClusterStates, type ReadOptions, type Snapshot } from '@taintdeck/fleet';
import { DomainError } from '@taintdeck/platform';
import type { States } from '../store/plan-model';

type Named = readonly { readonly clusterId: string }[];

/** How plans read their clusters. States and faults are unfiltered: what is made of them is filtered on its way out. */
@Injectable()
export class Observations {
  constructor(
    private readonly directory: ClusterDirectory,
    private readonly states: ClusterStates,
  ) {}

  /** Leaves out clusters that have been removed. */
  async ofClusters(clusterPlans: Named, options?: ReadOptions): Promise<Snapshot[]> {
    const snapshots = await Promise.all(
      clusterPlans.map(async ({ clusterId }) => {
        const cluster = await this.directory.byId(clusterId);
        return cluster ? this.states.read({ ...cluster, seesConnection: true }, options) : [];
      }),
    );
    return snapshots.flat();
  }

  /** For labels. */
  async statesOf(clusterPlans: Named): Promise<States> {
    return statesIn(await this.ofKnown(clusterPlans));
  }

  /** A plan can be read and cancelled although nothing is known of its cluster any more. */
  async ofKnown(clusterPlans: Named): Promise<Snapshot[]> {
    const unknown = (error: unknown): Snapshot[] => {
      if (error instanceof DomainError) return [];
      throw error;
    };
    return (await Promise.all(clusterPlans.map((one) => this.ofClusters([one]).catch(unknown)))).flat();
  }
}

export function statesIn(snapshots: readonly Snapshot[]): States {
  return new Map(snapshots.map(({ cluster, state }) => [cluster.id, state]));
}
