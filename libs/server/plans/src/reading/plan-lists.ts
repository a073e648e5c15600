import { Injectable } from '@nestjs/common';
import { holdsRole } from '@taintdeck/access';
import { getPlanSummary, instant, listPlans, type DraftOf } from '@taintdeck/contract';
import { Fleet } from '@taintdeck/fleet';
import { planStatuses, refusalTo, waitingStatuses } from '@taintdeck/planning';
import {
  Clock,
  decodeCursor,
  DomainError,
  encodeCursor,
  Handles,
  type Actor,
  type Call,
  type Reply,
} from '@taintdeck/platform';
import { Database, type Prisma } from '@taintdeck/store';
import { z } from 'zod';
import { Observations } from '../observing/observations';
import { senderOf } from '../rights/sender';
import { readReversals } from '../store/family-rows';
import {
  byCluster,
  clusterPlanOfRow,
  planOfRow,
  readClusterPlans,
  readPlan,
  readSteps,
} from '../store/plan-rows';
import { stateView, summaryView, type Summarised } from './summary-view';
import { seesAnyOf } from '../store/visibility';

type Summary = DraftOf<typeof getPlanSummary>;

const position = z.tuple([instant, z.string()]);

@Injectable()
export class PlanLists {
  constructor(
    private readonly database: Database,
    private readonly fleet: Fleet,
    private readonly observations: Observations,
    private readonly clock: Clock,
  ) {}

  @Handles(getPlanSummary)
  async summary({ actor, params: { id } }: Call<typeof getPlanSummary>): Promise<Summary> {
    const plan = await readPlan(this.database.prisma, id);
    const clusterPlans = await readClusterPlans(this.database.prisma, id);
    const family = await readReversals(this.database.prisma, [id]);
    const [summary] =
      plan && seesAnyOf(actor, clusterPlans)
        ? await this.summaries(actor, [{ plan, clusterPlans, family }])
        : [];
    if (!summary) throw new DomainError('not-found', 'plan_not_found');
    return summary;
  }

  @Handles(listPlans)
  async list({ actor, params }: Call<typeof listPlans>): Promise<Reply<typeof listPlans>> {
    const { limit, cursor, status, state, awaitingMyApproval = false } = params;
    const clusterIds = (await this.fleet.everSeen(actor, params)).map(({ id }) => id);
    const after = cursor === undefined ? undefined : decodeCursor(cursor, position);
    if (awaitingMyApproval && !holdsRole(actor, 'approve')) return { items: [], nextCursor: null };
    const conditions: Prisma.PlanWhereInput[] = [
      { clusterPlans: { some: { clusterId: { in: clusterIds } } } },
      status ? { status: { in: [...status] } } : {},
      state ? { status: { in: state.flatMap(statusesBehind) } } : {},
      awaitingMyApproval ? { status: 'awaiting_approval' } : {},
    ];
    const found: Summarised[] = [];
    for await (const listed of this.newestFirst(conditions, after, limit + 1)) {
      if (state && !state.includes(stateView(listed, this.clock.now()))) continue;
      const asked = listed.clusterPlans.filter(({ clusterId }) => clusterIds.includes(clusterId));
      if (!seesAnyOf(actor, asked) || (awaitingMyApproval && !(await this.mayApprove(actor, listed))))
        continue;
      if (found.push(listed) > limit) break;
    }
    const last = found.length > limit ? found[limit - 1]?.plan : undefined;
    return {
      items: await this.summaries(actor, found.slice(0, limit)),
      nextCursor: last ? encodeCursor([last.createdAt.toISOString(), last.id]) : null,
    };
  }

  private async *newestFirst(
    conditions: readonly Prisma.PlanWhereInput[],
    start: z.output<typeof position> | undefined,
    take: number,
  ): AsyncGenerator<Summarised> {
    let after = start && { createdAt: new Date(start[0]), id: start[1] };
    for (;;) {
      const older = after && [
        { createdAt: { lt: after.createdAt } },
        { createdAt: after.createdAt, id: { lt: after.id } },
      ];
      const batch = await this.database.prisma.plan.findMany({
        where: { AND: [...conditions], OR: older },
        include: { clusterPlans: { omit: { preview: true } } },
        orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
        take,
      });
      const family = await readReversals(
        this.database.prisma,
        batch.map(({ id }) => id),
      );
      yield* batch.map(({ clusterPlans, ...row }) => ({
        plan: planOfRow(row),
        clusterPlans: clusterPlans.sort(byCluster).map(clusterPlanOfRow),
        family,
      }));
      if (batch.length < take) return;
      after = batch.at(-1);
    }
  }

  private async mayApprove(actor: Actor, listed: Summarised): Promise<boolean> {
    if (stateView(listed, this.clock.now()) !== 'awaiting_approval') return false;
    const { plan, clusterPlans } = listed;
    const steps = await readSteps(this.database.prisma, { planId: plan.id });
    const sender = senderOf(
      actor,
      { plan, clusterPlans, steps },
      await this.observations.statesOf(clusterPlans),
    );
    return refusalTo(sender, 'approve', { ...plan, family: [] }) === null;
  }

  private async summaries(actor: Actor, listed: readonly Summarised[]): Promise<Summary[]> {
    const groups = await this.database.prisma.planStep.groupBy({
      by: ['planId', 'clusterId', 'namespace', 'status'],
      where: { planId: { in: listed.map(({ plan }) => plan.id) } },
      _count: true,
    });
    return listed.map((one) => {
      const tallies = groups
        .filter(({ planId }) => planId === one.plan.id)
        .map((group) => ({ ...group, count: group._count }));
      return summaryView(actor, one, tallies, this.clock.now());
    });
  }
}

function statusesBehind(state: string): readonly string[] {
  if (state === 'reverted' || state === 'partly_reverted') return planStatuses;
  return ['blocked', 'expired', 'start_passed'].includes(state) ? waitingStatuses : [state];
}
