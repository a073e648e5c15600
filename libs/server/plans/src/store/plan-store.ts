import { Injectable } from '@nestjs/common';
import { DomainError, LiveEvents, type Actor } from '@taintdeck/platform';
import { Database, type Transaction } from '@taintdeck/store';
import type { Part, StoredPlan, WholePlan } from './plan-model';
import { lockPlan, readParts, readWholePlan } from './plan-rows';
import { seesAnyOf } from './visibility';

@Injectable()
export class PlanStore {
  constructor(
    private readonly database: Database,
    private readonly events: LiveEvents,
  ) {}

  /** All of a plan of which the actor may see something. It is for the caller to hide the rest. */
  async find(actor: Actor, id: string): Promise<WholePlan> {
    const whole = await readWholePlan(this.database.prisma, id);
    if (!whole || !seesAnyOf(actor, whole.parts)) throw new DomainError('not-found', 'plan_not_found');
    return whole;
  }

  /** Runs under the plan's row lock, on the plan as it is then, and tells browsers afterwards. */
  async change<Result>(
    id: string,
    work: (transaction: Transaction, plan: StoredPlan) => Promise<Result>,
  ): Promise<Result> {
    const result = await this.database.prisma.$transaction(async (transaction) =>
      work(transaction, await lockPlan(transaction, id)),
    );
    await this.announce(id);
    return result;
  }

  async announce(id: string, parts?: readonly Part[]): Promise<void> {
    for (const { clusterName } of parts ?? (await readParts(this.database.prisma, id)))
      await this.events.raise('plans', clusterName);
  }
}
