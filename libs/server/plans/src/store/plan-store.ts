import { Injectable } from '@nestjs/common';
import { DomainError, LiveEvents, type Actor } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { readWholePlan } from './family-rows';
import type { WholePlan } from './plan-model';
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
    if (!whole || !seesAnyOf(actor, whole.clusterPlans)) throw new DomainError('not-found', 'plan_not_found');
    return whole;
  }

  /** Tells browsers and runners that a plan has changed in these clusters. */
  async announce(clusterNames: Iterable<string>): Promise<void> {
    for (const name of clusterNames) await this.events.raise('plans', name);
  }
}
