import { Injectable } from '@nestjs/common';
import { listMaintenance } from '@taintdeck/contract';
import { Fleet } from '@taintdeck/fleet';
import { nextWaveAhead } from '@taintdeck/planning';
import { Clock, Handles, type Call, type Reply } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';

@Injectable()
export class MaintenanceList {
  constructor(
    private readonly database: Database,
    private readonly fleet: Fleet,
    private readonly clock: Clock,
  ) {}

  @Handles(listMaintenance)
  async list({ actor, params }: Call<typeof listMaintenance>): Promise<Reply<typeof listMaintenance>> {
    const clusters = await this.fleet.clusters(actor, params);
    const open = { kind: 'Node', finishedAt: null, clusterId: { in: clusters.map(({ id }) => id) } };
    const plans = await this.database.prisma.plan.findMany({
      where: { status: { in: ['scheduled', 'applying', 'paused'] } },
      select: {
        id: true,
        reason: true,
        status: true,
        nextWaveAt: true,
        steps: {
          where: open,
          select: { clusterId: true, name: true, phase: true },
          orderBy: { position: 'asc' },
        },
      },
      orderBy: [{ nextWaveAt: { sort: 'asc', nulls: 'first' } }, { createdAt: 'asc' }],
    });
    const now = this.clock.now();
    const items = plans.flatMap(({ id: planId, steps, ...plan }) =>
      clusters.flatMap(({ id, name: cluster }) => {
        const nodes = steps.filter(({ clusterId }) => clusterId === id);
        return nodes.length > 0
          ? { ...plan, planId, cluster, nodes, nextWaveAt: nextWaveAhead(plan, now)?.toISOString() ?? null }
          : [];
      }),
    );
    return { items };
  }
}
