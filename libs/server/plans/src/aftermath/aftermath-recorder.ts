import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { ClusterSessions, ClusterStates } from '@taintdeck/fleet';
import { Clock, inSlices, Loop, Loops } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import type { Aftermath, ClusterPlan } from '../store/plan-model';
import { readPreviewedClusterPlans, updateClusterPlan } from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';
import { Watch } from './watch';

interface Row {
  readonly planId: string;
  readonly clusterId: string;
  readonly clusterName: string;
  readonly watchedSince: Date;
  readonly aftermath: Aftermath | null;
  readonly finishedAt: Date | null;
  /** A plan that takes this one back has started, and what follows is that plan's doing. */
  readonly reversed: boolean;
}

interface Running {
  readonly watch: Watch;
  nextLookAt: number;
  last?: Aftermath;
}

/** A look that comes this much after the end of a watch, as after a stop, would tell of some other time. */
const lateMs = 60_000;
/** So that the watch of a huge plan takes a twentieth of the time at most. */
const restPerWork = 20;
const lookEveryMs = 1000;

/** Stores what becomes of the workloads of plans that have started, in the clusters whose lease this replica holds. */
@Injectable()
export class AftermathRecorder {
  private readonly loop: Loop;
  private running = new Map<string, Running>();

  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly sessions: ClusterSessions,
    private readonly states: ClusterStates,
    private readonly clock: Clock,
    loops: Loops,
  ) {
    this.loop = loops.add('Watching the workloads of plans', 30_000, () => this.round(), {
      plans: lookEveryMs,
    });
  }

  private async round(): Promise<void> {
    const rows = await this.database.prisma.$queryRaw<Row[]>`
        SELECT plan_id AS "planId", cluster_id AS "clusterId", cluster_name AS "clusterName",
          watched_since AS "watchedSince", aftermath, p.finished_at AS "finishedAt",
          EXISTS (SELECT FROM plans r WHERE r.source_plan_id = p.id AND r.origin IN ('revert', 'expiry')
            AND r.applied_at >= watched_since) AS reversed
        FROM plan_parts JOIN plans p ON p.id = plan_id WHERE watched_since IS NOT NULL`;
    if (rows.length > 0) this.loop.wake(lookEveryMs);
    const running = new Map<string, Running>();
    for (const row of rows) {
      const key = `${row.planId} ${row.clusterId} ${row.watchedSince.getTime()}`;
      const one = this.running.get(key) ?? (await this.begin(row));
      if (!one) continue;
      running.set(key, one);
      await this.advance(row, one);
    }
    this.running = running;
  }

  private async begin({ planId, clusterId }: Row): Promise<Running | undefined> {
    const [clusterPlan] = await readPreviewedClusterPlans(this.database.prisma, { planId, clusterId });
    return clusterPlan && { watch: new Watch(clusterPlan.preview.impact), nextLookAt: 0 };
  }

  private async advance(row: Row, running: Running): Promise<void> {
    const { aftermath: stored, finishedAt } = row;
    const now = this.clock.now();
    if (row.reversed || now.getTime() > running.watch.endsAt(finishedAt) + lateMs) {
      const last = running.last && running.last.asOf > (stored?.asOf ?? '') ? running.last : stored;
      return this.save(row, { aftermath: last && { ...last, settled: true }, watchedSince: null });
    }
    const held = this.sessions.held(row.clusterId);
    if (!held?.isLive || performance.now() < running.nextLookAt) return;
    const { state } = await this.states.read({ ...held.cluster, seesConnection: true });
    const { result: seen, spentMs } = await inSlices(running.watch.look(state, finishedAt, now));
    running.nextLookAt = performance.now() + spentMs * restPerWork;
    running.last = seen;
    if (seen.settled) await this.save(row, { aftermath: seen, watchedSince: null });
    else if (!isDeepStrictEqual({ ...seen, asOf: '' }, { ...stored, asOf: '' }))
      await this.save(row, { aftermath: seen });
  }

  /** Does nothing if a retry has begun another watch meanwhile. */
  private async save(
    { planId, clusterId, clusterName, watchedSince }: Row,
    fields: Partial<ClusterPlan>,
  ): Promise<void> {
    await updateClusterPlan(this.database.prisma, { planId, clusterId, watchedSince }, fields);
    await this.store.announce([clusterName]);
  }
}
