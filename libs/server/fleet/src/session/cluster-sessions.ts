import { Injectable } from '@nestjs/common';
import type { WriteIntent } from '@taintdeck/history';
import { Config } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import type { ClusterEntry } from '../directory/cluster-directory';
import { ClusterStates } from '../reading/cluster-states';
import { Connections } from '../directory/connections';
import { Collectors } from '../collector/collectors';
import { ClusterSession } from './cluster-session';
import { recordedWrites, type RecordedWrite } from './recorded-writes';

export interface HeldCluster {
  readonly cluster: ClusterEntry;
  readonly isLive: boolean;
  readonly hasState: boolean;
  readonly isWriting: boolean;
  readonly leaseEpoch: number;
}

@Injectable()
export class ClusterSessions {
  constructor(
    private readonly database: Database,
    private readonly config: Config,
    private readonly collectors: Collectors,
    private readonly connections: Connections,
    private readonly states: ClusterStates,
  ) {}

  /** The caller closes it. */
  open(cluster: ClusterEntry): ClusterSession {
    const collector = this.collectors.of(cluster.id);
    return new ClusterSession(cluster, {
      readOnly: this.config.flags.readOnly,
      collector,
      connect: () => this.connections.of(cluster),
      // A fault is stored whole, and filtered for each reader on its way out.
      read: (options) =>
        this.states.read({ ...(collector?.cluster ?? cluster), seesConnection: true }, options),
    });
  }

  /** Undefined unless this replica holds the cluster's lease. */
  held(clusterId: string): HeldCluster | undefined {
    return this.collectors.of(clusterId);
  }

  allHeld(): HeldCluster[] {
    return this.collectors.held();
  }

  onWatchRestart(listener: (cluster: string, kind: string, cause: string) => void): void {
    this.collectors.watchRestarts.on('restart', listener);
  }

  /** What history has of a plan's writes in one cluster. */
  recordedWrites(planId: string, clusterId: string): Promise<RecordedWrite[]> {
    return recordedWrites(this.database.prisma, clusterId, planId);
  }

  /** The plan's writes that may have been stored by an API server, and are not in history yet. */
  async unresolvedIntents(planId: string): Promise<(WriteIntent & { readonly clusterId: string })[]> {
    const rows = await this.database.prisma.writeIntent.findMany({
      where: { intent: { path: ['author', 'planId'], equals: planId } },
      orderBy: { createdAt: 'asc' },
    });
    return rows.map(({ clusterId, intent }) => ({ ...(intent as unknown as WriteIntent), clusterId }));
  }
}
