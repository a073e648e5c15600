import { isDeepStrictEqual } from 'node:util';
import {
  addsNoExecute,
  extraEvictions,
  findTarget,
  growthOf,
  phaseOf,
  type Plan,
  type Step,
} from '@taintdeck/planning';
import { planAttribution } from '@taintdeck/history';
import { reason, type Reason } from '@taintdeck/scheduling';
import type { Database } from '@taintdeck/store';
import pLimit from 'p-limit';
import { faultOf } from '@taintdeck/fleet';
import type { Part } from '../store/plan-model';
import {
  lockPlan,
  readParts,
  readPlan,
  readPreviewedParts,
  readSteps,
  updatePart,
  updatePlan,
} from '../store/plan-rows';
import { assessInSlices } from '../preview/assess-in-slices';
import { spareEvictions } from '../preview/summary';
import { evictedPods, undoneSteps } from '../aftermath/recorded';
import { Drain } from './drain';
import { isInDoubt, provenSteps } from './recovery';
import type { StepLedger } from './step-ledger';
import { attemptOf, carryOut, finished, type Cluster, type Goal } from './step-writer';

const inFlight = 16;
/** The others of these have their intents stored meanwhile. */
const underWay = 64;
/** A judgement made at apply serves the first wave, unless the executor comes to it late. */
const judgementLastsMs = 5000;

export interface RunContext {
  readonly database: Database;
  readonly cluster: Cluster;
  readonly ledger: StepLedger;
  readonly plan: Plan;
  readonly part: Part;
  /** Aborted when no further write may start: by a cancel, a shutdown, or the run itself. */
  readonly halt: AbortController;
}

/** One wave of one plan in one cluster. It can be cut off anywhere, and run again. */
export class PartRun {
  private readonly where: { readonly planId: string; readonly clusterId: string };

  constructor(private readonly context: RunContext) {
    this.where = { planId: context.plan.id, clusterId: context.part.clusterId };
  }

  /** Throws what is wrong with the cluster as a whole. */
  async run(): Promise<void> {
    const { cluster, ledger, plan, part, database } = this.context;
    const { collector } = cluster;
    const doubtful = ledger.unfinished().filter(isInDoubt);
    const justJudged = Date.now() - (part.judgedAt?.getTime() ?? 0) < judgementLastsMs && collector.isLive;
    if (doubtful.length > 0 || (!justJudged && !this.halted)) await collector.catchUp();
    if (doubtful.length > 0) {
      await collector.readBack();
      for (const step of await provenSteps(database.prisma, this.where, () => collector.state(), doubtful))
        ledger.put(step);
    }
    if (!justJudged) await this.judge();
    if (part.judgedAt === null && plan.wave > 0) await this.checkLastWave();

    if (this.wave().some(({ intent }) => intent.type === 'workload')) {
      await this.writeAhead('lift');
      await this.writeAhead('tolerate');
    }

    const toFence = ledger
      .unfinished()
      .filter(({ intent }) => intent.type === 'node' && intent.fence.length > 0);
    if ((await this.pass(toFence, 'fence')).length > 0) await collector.readBack();
    if (plan.method.strategy === 'drain' && this.wave().some(addsNoExecute)) await this.drain();
    await this.pass(this.wave(), 'final');
    await ledger.flush();
    // What is written is written: if the cluster goes away now, history catches up when it is back.
    await collector.readBack().catch(faultOf);
  }

  private get halted(): boolean {
    return this.context.halt.signal.aborted;
  }

  private wave(): Step[] {
    return this.context.ledger.unfinished().filter(({ wave }) => wave === this.context.plan.wave);
  }

  private async pass(steps: readonly Step[], goal: Goal): Promise<Step[]> {
    const { cluster, ledger, plan, halt } = this.context;
    if (this.halted || steps.length === 0) return [];
    const state = cluster.collector.state();
    await ledger.storeAttempts(
      steps.flatMap((step) => attemptOf(step, findTarget(state, step.subject), goal) ?? []),
    );
    const pass = {
      author: planAttribution(plan),
      goal,
      inTurn: pLimit(inFlight),
      inTurnAgain: pLimit(inFlight),
      halted: halt.signal,
    };
    const faults: unknown[] = [];
    const results = await pLimit(underWay).map(steps, async (step) => {
      let result = step;
      try {
        if (!this.halted) result = await carryOut(cluster, pass, step, (doubtful) => (result = doubtful));
      } catch (error) {
        faults.push(error);
      }
      if (faults.length > 0 || (result.status === 'failed' && plan.method.waves)) halt.abort();
      ledger.put(result);
      return result;
    });
    if (faults.length > 0) throw faults[0];
    return results;
  }

  /** The preview judged the end state: it counted on these to keep pods from what is written next. */
  private async writeAhead(phase: 'lift' | 'tolerate'): Promise<void> {
    const steps = this.wave().filter(({ intent }) => phaseOf(intent) === phase);
    const results = await this.pass(steps, 'final');
    if (results.length === 0 || this.wave().length === 0) return;
    await this.context.cluster.collector.catchUp();
    if (results.some(({ status }) => status === 'failed' || status === 'conflict')) await this.judge();
  }

  private async drain(): Promise<void> {
    const { cluster, ledger, plan, part, halt } = this.context;
    let shown = part.drain;
    const obstacle = await new Drain(cluster, {
      steps: this.wave(),
      method: plan.method,
      earlier: part.drain,
      signal: halt.signal,
      judge: () => this.judge(),
      report: async (drain) => {
        const quietly = isDeepStrictEqual({ ...drain, intended: [] }, { ...shown, intended: [] });
        await ledger.fenced((transaction) => updatePart(transaction, this.where, { drain }), { quietly });
        shown = drain;
      },
    }).run();
    if (!obstacle) await this.judge();
    // The executor hears of a cancel a moment after it is accepted, and NoExecute must not slip in between.
    if ((await readPlan(this.context.database.prisma, plan.id))?.outcome) halt.abort();
    if (!obstacle || this.halted) return;
    for (const step of this.wave()) ledger.put(finished(step, 'failed', obstacle));
  }

  private async judge(): Promise<void> {
    const { database, cluster, ledger, plan } = this.context;
    if (this.halted) return;
    const [shown] = await readPreviewedParts(database.prisma, this.where);
    if (!shown) return;
    await ledger.flush();
    const [state, steps] = [cluster.collector.state(), await readSteps(database.prisma, this.where)];
    const { impact: now } = await assessInSlices(state, { steps: ledger.unfinished(), method: plan.method });
    const evicted = (await evictedPods(database.prisma, plan, [shown])).get(shown.clusterId) ?? [];
    const comparison = { shown: shown.preview.impact, now, state, steps, evicted };
    const summary = { ...shown.summary, extraEvictions: extraEvictions(comparison) };
    let spare = 0;
    if (plan.method.maxEvictions !== undefined) {
      await ledger.fenced(async (transaction) => {
        await lockPlan(transaction, plan.id);
        spare = spareEvictions(plan.method, await readParts(transaction, plan.id), shown.clusterId);
        await updatePart(transaction, this.where, { summary });
      });
    }
    const growth = growthOf(comparison, spare);
    if (growth) await this.stopPlan(reason('plan_stale'), { growth });
  }

  private async checkLastWave(): Promise<void> {
    const { database, plan } = this.context;
    const last = await readSteps(database.prisma, { planId: plan.id, wave: plan.wave - 1 });
    if ((await undoneSteps(database.prisma, plan, last)).size > 0) await this.stopPlan(reason('wave_undone'));
  }

  private async stopPlan(outcome: Reason, findings?: Partial<Part>): Promise<void> {
    const { ledger, plan, halt } = this.context;
    halt.abort();
    await ledger.fenced(async (transaction) => {
      if ((await lockPlan(transaction, plan.id)).outcome) return;
      await updatePlan(transaction, plan.id, { outcome });
      if (findings) await updatePart(transaction, this.where, findings);
    });
  }
}
