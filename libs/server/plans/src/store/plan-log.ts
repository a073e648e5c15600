import { Injectable } from '@nestjs/common';
import { AccessLog } from '@taintdeck/access';
import type { Actor } from '@taintdeck/platform';
import type { Transaction } from '@taintdeck/store';
import { readParts } from './plan-rows';

@Injectable()
export class PlanLog {
  constructor(private readonly accessLog: AccessLog) {}

  /** One entry for each cluster, so that each is hidden with its own. */
  async record(
    transaction: Transaction,
    actor: Actor,
    planId: string,
    verb: string,
    details: object = {},
  ): Promise<void> {
    for (const { clusterName: cluster, summary } of await readParts(transaction, planId)) {
      if (summary.changes.length === 0) continue;
      await this.accessLog.record(
        actor,
        { action: `plan.${verb}`, target: planId, cluster, details },
        transaction,
      );
    }
  }
}
