import { setMaxListeners } from 'node:events';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { ClusterDirectory, Collectors, Connections, type Collector } from '@taintdeck/fleet';
import { KubeReader, KubeWriter } from '@taintdeck/kube';
import type { Plan } from '@taintdeck/planning';
import { Config, DomainError, LiveEvents, Loop } from '@taintdeck/platform';
import { reason, type Reason } from '@taintdeck/scheduling';
import { Database, Prisma } from '@taintdeck/store';
import { faultOf } from '@taintdeck/fleet';
import { lockPlan, partOfRow, readPlan, readSteps, updatePart } from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';
import { PartRun, type RunContext } from './part-run';
import { finishSteps, settle } from '../life/settle';
import { StepLedger } from './step-ledger';
import { finished } from './step-writer';
import { Tasks } from './tasks';

interface Where {
  readonly planId: string;
  readonly clusterId: string;
}

/** How long a cluster may be without a collector before the plans that wait for it fail. */
const abandonedSeconds = 30;

/** The only code that writes to clusters. It runs the plans of those whose lease this replica holds. */
@Injectable()
export class Executor implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly loop = new Loop('Looking for plans to run', 500, () => this.dispatch());
  private readonly tasks = new Tasks('A plan');
  private readonly halts = new Map<string, AbortController>();
  private shuttingDown = false;

  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly collectors: Collectors,
    private readonly directory: ClusterDirectory,
    private readonly connections: Connections,
    private readonly events: LiveEvents,
    private readonly config: Config,
  ) {}

  onApplicationBootstrap(): void {
    this.events.listen(({ topic }) => {
      if (topic === 'plans') this.loop.wake();
    });
    this.loop.start();
  }

  /** Writes in flight are finished and recorded; the next holder of the lease does the rest. */
  async onModuleDestroy(): Promise<void> {
    this.shuttingDown = true;
    await this.loop.stop();
    for (const halt of this.halts.values()) halt.abort();
    await this.tasks.finishedOrAbandoned();
  }

  private async dispatch(): Promise<void> {
    const parts = await this.database.prepared<Where & Pick<Plan, 'outcome' | 'origin'>>(
      'due parts',
      Prisma.sql`
        SELECT plan_id AS "planId", cluster_id AS "clusterId", outcome, origin
        FROM plan_parts JOIN plans ON plans.id = plan_id
        WHERE active AND (next_wave_at IS NULL OR next_wave_at <= ${new Date().toISOString()} OR outcome IS NOT NULL)`,
    );
    for (const { outcome, origin, ...where } of parts) {
      const key = `${where.planId} ${where.clusterId}`;
      const collector = this.collectors.of(where.clusterId);
      // Nobody is at hand to retry an expiry, so it waits for its cluster to come back.
      const waits = origin === 'expiry' && outcome === null;
      if (outcome !== null) this.halts.get(key)?.abort();
      if (!collector) this.tasks.start(key, () => this.failIfAbandoned(where, waits));
      else if (!waits || collector.isLive) this.tasks.start(key, () => this.runPart(key, where, collector));
    }
  }

  private async runPart(key: string, where: Where, collector: Collector): Promise<void> {
    const { database } = this;
    const halt = new AbortController();
    // Each write that was asked to wait listens to it.
    setMaxListeners(0, halt.signal);
    this.halts.set(key, halt);
    try {
      // In this order: while the part is active, the plan cannot move to another wave.
      const row = await database.prisma.planPart.findFirst({
        where: { ...where, active: true },
        omit: { preview: true },
      });
      const plan = row && (await readPlan(database.prisma, where.planId));
      if (!plan || (!plan.outcome && plan.nextWaveAt && plan.nextWaveAt > new Date())) return;
      if (plan.outcome) halt.abort();
      const steps = await readSteps(database.prisma, { ...where, finishedAt: null });
      const ledger = new StepLedger(database, this.events, collector, plan.id, steps);
      const fault = await this.attempt(collector, { database, ledger, plan, part: partOfRow(row), halt });
      if (this.shuttingDown || (fault && plan.origin === 'expiry' && !plan.outcome && !collector.isLive))
        return;
      for (const step of ledger.unfinished()) {
        if (fault && step.wave === plan.wave && !plan.outcome) ledger.put(finished(step, 'failed', fault));
      }
      await ledger.flush();
      await ledger.fenced(async (transaction) => {
        const locked = await lockPlan(transaction, plan.id);
        await updatePart(transaction, where, { active: false });
        await settle(transaction, locked);
      });
      await this.store.announce(plan.id);
      this.loop.wake();
    } finally {
      this.halts.delete(key);
    }
  }

  /** Gives what is wrong with the cluster, if anything. A lost lease or database is thrown. */
  private async attempt(collector: Collector, context: Omit<RunContext, 'cluster'>): Promise<Reason | null> {
    let clients: { reader: KubeReader; writer: KubeWriter } | undefined;
    try {
      if (this.config.flags.readOnly) throw new DomainError('forbidden', 'read_only');
      const connection = await this.connections.of(collector.cluster);
      clients = { reader: new KubeReader(connection), writer: new KubeWriter(connection) };
      await new PartRun({ ...context, cluster: { collector, ...clients } }).run();
      return null;
    } catch (error) {
      return faultOf(error);
    } finally {
      clients?.reader.close();
      clients?.writer.close();
      await context.ledger.flush();
    }
  }

  private async failIfAbandoned(where: Where, waits: boolean): Promise<void> {
    const cluster = await this.directory.byId(where.clusterId);
    const unclaimed = Math.min(cluster?.unclaimedSeconds ?? 0, process.uptime());
    if (cluster && (waits || unclaimed < abandonedSeconds)) return;
    await this.store.change(where.planId, async (transaction, plan) => {
      const { count } = await transaction.planPart.updateMany({
        where: { ...where, active: true },
        data: { active: false },
      });
      if (count === 0) return;
      const cause = reason(cluster ? 'cluster_not_configured' : 'step_cluster_removed');
      if (!plan.outcome) await finishSteps(transaction, plan.id, where.clusterId, 'failed', cause);
      await settle(transaction, plan);
    });
  }
}
