import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { faultOf, type ClusterSession } from '@taintdeck/fleet';
import { planAttribution } from '@taintdeck/history';
import {
  addsNoExecute,
  keepsTrying,
  phaseOf,
  type ClusterGrowth,
  type Goal,
  type Plan,
  type Step,
  type StepResult,
} from '@taintdeck/planning';
import { DomainError, type Clock } from '@taintdeck/platform';
import { reason, type Reason } from '@taintdeck/scheduling';
import type { Database } from '@taintdeck/store';
import pLimit from 'p-limit';
import { undoneSteps } from '../aftermath/recorded';
import type { PlanLife } from '../life/plan-life';
import { maxAgeFor, reassess } from '../life/reassess';
import type { Recovery } from '../life/recovery';
import { readWholePlan } from '../store/family-rows';
import type { DrainProgress, ClusterPlan } from '../store/plan-model';
import { readPlan, readSteps, updateClusterPlan } from '../store/plan-rows';
import type { PlanStore } from '../store/plan-store';
import { Drain } from './drain';
import { StepBuffer } from './step-buffer';
import { writeStep } from './step-writer';

/** The session sends 16 at once. The others have their intents stored meanwhile. */
const underWay = 64;
/** An assessment made at apply serves the first wave, unless the runner comes to it late. */
const assessmentLastsMs = 5000;

export interface RunServices {
  readonly database: Database;
  readonly store: PlanStore;
  readonly life: PlanLife;
  readonly recovery: Recovery;
  readonly clock: Clock;
  readonly session: ClusterSession;
}

/** One wave of one plan in one cluster. It can be cut off anywhere, and run again. */
export class WaveRun {
  private readonly where: { readonly planId: string; readonly clusterId: string };
  private readonly buffer: StepBuffer;
  private readonly halt = new AbortController();
  /** Aborted when no further write may start: by a cancel, a shutdown, or the run itself. */
  private readonly signal: AbortSignal;
  /** The results that rest on a write without an answer. */
  private readonly doubts: StepResult[] = [];

  constructor(
    private readonly services: RunServices,
    private readonly plan: Plan,
    private readonly clusterPlan: ClusterPlan,
    stopped: AbortSignal,
  ) {
    const { life, session } = services;
    this.where = { planId: plan.id, clusterId: clusterPlan.clusterId };
    this.buffer = new StepBuffer((results) => life.send(plan.id, { type: 'results', results }, { session }));
    this.signal = AbortSignal.any([stopped, this.halt.signal]);
    // Each write that was asked to wait listens to it.
    setMaxListeners(0, this.signal);
  }

  /** Gives what is wrong with the cluster, if anything. A lost lease or database is thrown. */
  async run(): Promise<Reason | null> {
    const { recovery, session } = this.services;
    try {
      await this.resume();
      await this.write();
      await this.resolveDoubts();
      // What is written is written: if the cluster goes away now, history catches up when it is back.
      await session.readBack().catch(faultOf);
      return null;
    } catch (error) {
      await this.buffer.flush();
      const fault = faultOf(error);
      await recovery.recover(this.plan.id, this.clusterPlan.clusterId, session);
      return fault;
    }
  }

  private async resume(): Promise<void> {
    const { database, recovery } = this.services;
    const steps = await readSteps(database.prisma, { ...this.where, finishedAt: null });
    const touched = new Set(
      (await recovery.writesOf(this.plan.id, this.clusterPlan.clusterId)).map(({ uid }) => uid),
    );
    const begun = steps.some(({ uid, written }) => written !== null || touched.has(uid));
    this.buffer.load(begun ? await this.recover() : steps);
  }

  private async write(): Promise<void> {
    const { plan, clusterPlan } = this;
    const { clock, session } = this.services;
    const assessedMsAgo = clock.now().getTime() - (clusterPlan.assessedAt?.getTime() ?? 0);
    if (!this.signal.aborted && (assessedMsAgo >= assessmentLastsMs || !session.isLive)) {
      await this.catchUp(maxAgeFor(this.buffer.steps()));
      await this.assess();
    }
    if (clusterPlan.assessedAt === null && plan.wave > 0) await this.checkLastWave();

    if (this.wave().some(({ intent }) => intent.type === 'workload')) {
      await this.writeAhead('lift');
      await this.writeAhead('tolerate');
    }
    const held = this.buffer
      .steps()
      .filter(({ intent }) => intent.type === 'node' && intent.fence.length > 0);
    if ((await this.pass(held, 'hold')).length > 0) await session.readBack();
    if (plan.method.strategy === 'drain' && this.wave().some(addsNoExecute)) await this.drain();
    await this.pass(this.wave(), 'final');
    await this.buffer.flush();
  }

  /** A target that is as wanted, and that history does not show the plan to have written, is somebody else's work. */
  private async resolveDoubts(): Promise<void> {
    if (this.doubts.length === 0) return;
    await this.recover();
    for (const result of this.doubts)
      if (result.outcome === 'done') this.buffer.put({ ...result, written: null });
    await this.buffer.flush();
  }

  /** Gives the steps that are left. */
  private async recover(): Promise<Step[]> {
    const { recovery, session } = this.services;
    const { planId, clusterId } = this.where;
    await session.resolveIntents();
    const steps = await recovery.recover(planId, clusterId, session);
    return steps.filter((step) => step.clusterId === clusterId && step.finishedAt === null);
  }

  private wave(): Step[] {
    return this.buffer.steps().filter(({ wave }) => wave === this.plan.wave);
  }

  private async pass(steps: readonly Step[], goal: Goal): Promise<StepResult[]> {
    const { plan, signal } = this;
    const pass = { session: this.services.session, author: planAttribution(plan), goal, signal };
    const results: StepResult[] = [];
    const faults: unknown[] = [];
    await pLimit(underWay).map(steps, async (step) => {
      if (signal.aborted) return;
      try {
        const result = await writeStep(step, pass);
        if (result.outcome === 'failed' && plan.method.waves) this.halt.abort();
        if (result.written?.certain === false) this.doubts.push(result);
        this.buffer.put(result);
        results.push(result);
      } catch (error) {
        faults.push(error);
        this.halt.abort();
      }
    });
    if (faults.length > 0) throw faults[0];
    return results;
  }

  /** The preview assessed the end state: it counted on these to keep pods from what is written next. */
  private async writeAhead(phase: 'lift' | 'tolerate'): Promise<void> {
    const steps = this.wave().filter(({ intent }) => phaseOf(intent) === phase);
    const outcomes = (await this.pass(steps, 'final')).map(({ outcome }) => outcome);
    if (outcomes.length === 0 || this.wave().length === 0) return;
    if (outcomes.includes('failed') && keepsTrying(this.plan)) {
      this.halt.abort();
      return;
    }
    await this.catchUp(0);
    if (outcomes.includes('failed') || outcomes.includes('conflict')) await this.assess();
  }

  private async drain(): Promise<void> {
    const { database, store, session, clock } = this.services;
    let shown = this.clusterPlan.drain;
    const report = async (drain: DrainProgress): Promise<void> => {
      await database.prisma.$transaction(async (transaction) => {
        await session.assertLease(transaction);
        await updateClusterPlan(transaction, this.where, { drain });
      });
      if (!isDeepStrictEqual({ ...drain, intended: [] }, { ...shown, intended: [] }))
        await store.announce([this.clusterPlan.clusterName]);
      shown = drain;
    };
    const obstacle = await new Drain({
      session,
      clock,
      plan: this.plan,
      steps: this.wave(),
      earlier: this.clusterPlan.drain,
      signal: this.signal,
      catchUp: () => this.catchUp(0),
      assess: () => this.assess(),
      report,
    }).run();
    if (!obstacle) await this.assess();
    // The runner hears of a cancel a moment after it is accepted, and NoExecute must not slip in between.
    if ((await readPlan(database.prisma, this.plan.id))?.outcome) this.halt.abort();
    if (!obstacle || this.signal.aborted) return;
    for (const { position, written } of this.wave())
      this.buffer.put({ position, written, outcome: 'failed', reason: obstacle });
  }

  private async catchUp(maxAge: number): Promise<void> {
    const { fault } = await this.services.session.snapshot({ maxAge });
    if (fault) throw new DomainError('conflict', fault);
  }

  /** Stops the plan if what is left of it would do more than was confirmed. */
  private async assess(): Promise<void> {
    const { database, session } = this.services;
    if (this.signal.aborted) return;
    await this.buffer.flush();
    const whole = await readWholePlan(database.prisma, this.plan.id);
    const snapshots = [await session.snapshot()];
    const [grown] = whole ? await reassess(database, whole, snapshots, this.buffer.steps()) : [];
    if (grown?.growth) await this.stop(reason('plan_stale'), grown);
  }

  private async checkLastWave(): Promise<void> {
    const { database, clock } = this.services;
    const last = await readSteps(database.prisma, { planId: this.plan.id, wave: this.plan.wave - 1 });
    if ((await undoneSteps(database.prisma, this.plan, last, clock.now())).size > 0)
      await this.stop(reason('wave_undone'));
  }

  private async stop(outcome: Reason, grown?: ClusterGrowth): Promise<void> {
    const { life, session } = this.services;
    this.halt.abort();
    await life.send(this.plan.id, { type: 'stop', outcome, grown }, { session });
  }
}
