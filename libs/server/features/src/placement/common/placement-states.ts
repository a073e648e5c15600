import { Injectable } from '@nestjs/common';
import { ClusterStates, Fleet, visibleState, type VisibleCluster } from '@taintdeck/fleet';
import type { Actor } from '@taintdeck/platform';
import type { ClusterState } from '@taintdeck/scheduling';

export interface PlacementState {
  readonly cluster: VisibleCluster;
  /** To find and list workloads in. */
  readonly visible: ClusterState;
  /** To judge them in: pods in namespaces that the reader may not see take room too. */
  readonly whole: ClusterState;
}

/** One reading of a cluster, both whole and as a reader may see it. */
@Injectable()
export class PlacementStates {
  constructor(
    private readonly fleet: Fleet,
    private readonly states: ClusterStates,
  ) {}

  async read(
    actor: Actor,
    { cluster, at }: { readonly cluster: string; readonly at?: string },
  ): Promise<PlacementState> {
    return this.of(await this.fleet.cluster(actor, cluster, at), at);
  }

  async of(cluster: VisibleCluster, at: string | undefined): Promise<PlacementState> {
    const whole = await (at === undefined
      ? this.states.current(cluster)
      : this.states.at(cluster, new Date(at)));
    return { cluster, whole, visible: visibleState(whole, cluster.scope) };
  }
}
