import { Injectable } from '@nestjs/common';
import { ClusterSessions, type ClusterSession } from '@taintdeck/fleet';
import { isInDoubt, type FoundWrite, type Step } from '@taintdeck/planning';
import type { WholePlan } from '../store/plan-model';
import { PlanLife } from './plan-life';

/** Tells a plan what history and the stored intents have of its writes. It needs no answer from the cluster. */
@Injectable()
export class Recovery {
  constructor(
    private readonly sessions: ClusterSessions,
    private readonly life: PlanLife,
  ) {}

  /** Intents are read first, so that none can turn into a record unseen. */
  async writesOf(planId: string, clusterId: string): Promise<FoundWrite[]> {
    const intents = (await this.sessions.unresolvedIntents(planId)).filter(
      (one) => one.clusterId === clusterId,
    );
    const records = await this.sessions.recordedWrites(planId, clusterId);
    return [
      ...intents.map((intent) => ({ ...intent, proof: 'open' }) as const),
      ...records.map((write) => ({ ...write, proof: write.shown ? 'recorded' : 'unconfirmed' }) as const),
    ];
  }

  /** Gives all the plan's steps as they then are. */
  async recover(planId: string, clusterId: string, session?: ClusterSession): Promise<readonly Step[]> {
    const writes = await this.writesOf(planId, clusterId);
    return (await this.life.send(planId, { type: 'recover', clusterId, writes }, { session })).plan.steps;
  }

  /** A write that was in doubt when the plan ended may have proved since to be somebody else's. */
  async beforeReversal(whole: WholePlan): Promise<WholePlan> {
    let { steps } = whole;
    for (const clusterId of new Set(steps.filter(isInDoubt).map((step) => step.clusterId)))
      steps = await this.recover(whole.plan.id, clusterId);
    return { ...whole, steps };
  }
}
