import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { ClusterDirectory, ClusterSessions, type HeldCluster } from '@taintdeck/fleet';
import { isHeld, keepsTrying, type Plan } from '@taintdeck/planning';
import { Clock, Loop, Loops } from '@taintdeck/platform';
import { reason, type Reason } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { Applier } from '../life/applier';
import { PlanLife } from '../life/plan-life';
import { Recovery } from '../life/recovery';
import { clusterPlanOfRow, readPlan, readPreviewedClusterPlans, readSteps } from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';
import type { BatchServices } from './batch-gate';
import { BatchRun, waitingForCluster } from './batch-run';
import { Tasks } from './tasks';
import { WaveRun } from './wave-run';

interface Where {
  readonly planId: string;
  readonly clusterId: string;
}

/** How long a cluster may be without a collector before the plans that wait for it fail. */
const abandonedSeconds = 30;
/** An expiry that fails rests for a quarter of the time that it has been trying, within these bounds. */
const restMs = { least: 1000, most: 15_000 };

/** Runs the waves that are due in the clusters whose lease this replica holds. */
@Injectable()
export class Runner implements OnModuleDestroy {
  private readonly loop: Loop;
  private readonly tasks = new Tasks('A plan');
  private readonly stops = new Map<string, AbortController>();
  private readonly batchRuns = new Set<BatchRun>();
  private shuttingDown = false;

  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly life: PlanLife,
    private readonly recovery: Recovery,
    private readonly applier: Applier,
    private readonly sessions: ClusterSessions,
    private readonly directory: ClusterDirectory,
    private readonly clock: Clock,
    loops: Loops,
  ) {
    this.loop = loops.add('Looking for plans to run', 30_000, () => this.dispatch(), { plans: 0 });
  }

  /** Writes in flight are finished and recorded; the next holder of the lease does the rest. */
  async onModuleDestroy(): Promise<void> {
    this.shuttingDown = true;
    await this.loop.stop();
    for (const stop of this.stops.values()) stop.abort();
    await this.tasks.finishedOrAbandoned();
  }

  private async dispatch(): Promise<void> {
    const running = await this.database.prisma.$queryRaw<
      (Where & Pick<Plan, 'outcome' | 'origin' | 'nextWaveAt' | 'method'>)[]
    >`
      SELECT plan_id AS "planId", cluster_id AS "clusterId", outcome, origin, method, next_wave_at AS "nextWaveAt"
      FROM plan_parts JOIN plans ON plans.id = plan_id
      WHERE active AND (status <> 'paused' OR EXISTS (
        SELECT FROM plan_steps s WHERE s.plan_id = plans.id AND s.phase IN ('emptying', 'out', 'returning')))`;
    for (const { outcome, origin, nextWaveAt, method, ...where } of running) {
      const pauseMs = outcome || !nextWaveAt ? 0 : nextWaveAt.getTime() - this.clock.now().getTime();
      // A lease can move, and a cluster come back, with no news of the plan.
      this.loop.wake(pauseMs > 0 ? pauseMs : 500);
      if (pauseMs > 0) continue;
      const key = `${where.planId} ${where.clusterId}`;
      const held = this.sessions.held(where.clusterId);
      const waits = keepsTrying({ origin, outcome });
      if (outcome !== null) this.stops.get(key)?.abort();
      if (!held) this.tasks.start(key, () => this.failIfAbandoned(where, waits, { method, outcome }));
      else if (!waits || held.isLive) this.tasks.start(key, () => this.run(key, where, held));
    }
  }

  private async run(key: string, where: Where, held: HeldCluster): Promise<void> {
    const { database, store, life, recovery, applier, clock } = this;
    const { cluster } = held;
    const stop = new AbortController();
    const session = this.sessions.open(cluster);
    this.stops.set(key, stop);
    try {
      // In this order: while the cluster is running, the plan cannot move to another wave.
      const row = await database.prisma.clusterPlan.findFirst({
        where: { ...where, active: true },
        omit: { preview: true },
      });
      const plan = row && (await readPlan(database.prisma, where.planId));
      if (!plan || (!plan.outcome && plan.nextWaveAt && plan.nextWaveAt > clock.now())) return;
      if (plan.outcome) stop.abort();
      const services = { database, store, life, recovery, applier, clock, session };
      let fault: Reason | null = null;
      if (plan.method.rolling) {
        if (!(await this.runBatch(services, plan, held, stop.signal))) return;
      } else fault = await new WaveRun(services, plan, clusterPlanOfRow(row), stop.signal).run();
      if (this.shuttingDown) return;
      const done = await life.send(plan.id, { type: 'wave-done', clusterId: cluster.id, fault }, { session });
      if (keepsTrying(done.plan) && done.plan.running.some(({ clusterId }) => clusterId === cluster.id)) {
        const triedMs = clock.now().getTime() - (plan.appliedAt?.getTime() ?? 0);
        const rest = Math.min(Math.max(triedMs / 4, restMs.least), restMs.most);
        await sleep(rest, undefined, { signal: stop.signal }).catch(() => undefined);
      }
      this.loop.wake();
    } finally {
      this.stops.delete(key);
      session.close();
    }
  }

  /** True once the batch is over. All the runs in a cluster are on the replica that holds its lease. */
  private async runBatch(
    services: BatchServices,
    plan: Plan,
    held: HeldCluster,
    stopped: AbortSignal,
  ): Promise<boolean> {
    const clusterId = held.cluster.id;
    const [previewed] = await readPreviewedClusterPlans(this.database.prisma, { planId: plan.id, clusterId });
    if (!previewed) return false;
    const run: BatchRun = new BatchRun(services, plan, previewed, {
      stopped,
      isOurs: () => !this.shuttingDown && this.sessions.held(clusterId) === held,
      isTakenElsewhere: (uid) => [...this.batchRuns].some((other) => other !== run && other.takes(uid)),
    });
    this.batchRuns.add(run);
    return run.run().finally(() => this.batchRuns.delete(run));
  }

  private async failIfAbandoned(
    { planId, clusterId }: Where,
    waits: boolean,
    { method: { rolling }, outcome }: Pick<Plan, 'method' | 'outcome'>,
  ): Promise<void> {
    const cluster = await this.directory.byId(clusterId);
    const unclaimed = Math.min(cluster?.unclaimedSeconds ?? 0, process.uptime());
    if (cluster && (waits || unclaimed < abandonedSeconds)) return;
    const fault = reason(cluster ? 'cluster_not_configured' : 'step_cluster_removed');
    // A rolling plan that ended now would leave its nodes out.
    const steps = rolling && cluster && (await readSteps(this.database.prisma, { planId, clusterId }));
    if (steps && (!outcome || steps.some(isHeld))) {
      await this.life.send(planId, waitingForCluster(clusterId, steps, fault));
      return sleep(restMs.least * 5, undefined, { ref: false });
    }
    await this.recovery.recover(planId, clusterId);
    await this.life.send(planId, { type: 'wave-done', clusterId, fault });
  }
}
