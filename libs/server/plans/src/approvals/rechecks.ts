import { Injectable } from '@nestjs/common';
import { isSamplePlan } from '@taintdeck/planning';
import { Loops } from '@taintdeck/platform';
import { Database, Prisma } from '@taintdeck/store';
import { ApprovalChecks } from '../life/approval-checks';
import { PlanLife } from '../life/plan-life';
import { readApprovalRules } from '../preview/approval-rule-rows';
import { readClusterPlans, readPlan, readSteps } from '../store/plan-rows';

/** Keeps the plans that await an approval, or have one, in step with approval rules and cluster labels. */
@Injectable()
export class Rechecks {
  /** The version of each plan that has been checked under these rules and labels. */
  private checked = { under: '', versions: new Set<string>() };

  constructor(
    private readonly database: Database,
    private readonly checks: ApprovalChecks,
    private readonly life: PlanLife,
    loops: Loops,
  ) {
    loops.add('Checking approvals', 60_000, () => this.run(), { 'approval-rules': 0, clusters: 1000 });
  }

  async run(): Promise<void> {
    const { prisma } = this.database;
    const plans = await prisma.plan.findMany({
      where: {
        OR: [{ status: 'awaiting_approval' }, { status: 'planned', approval: { not: Prisma.DbNull } }],
      },
      select: { id: true, updatedAt: true },
    });
    if (plans.length === 0) return;
    const clusters = await prisma.cluster.findMany({
      select: { id: true, labels: true },
      orderBy: { id: 'asc' },
    });
    const under = JSON.stringify([await readApprovalRules(prisma), clusters]);
    if (under !== this.checked.under) this.checked = { under, versions: new Set() };
    const { versions } = this.checked;
    for (const { id, updatedAt } of plans) {
      const version = `${id} ${updatedAt.getTime()}`;
      if (versions.has(version)) continue;
      await this.recheck(id);
      versions.add(version);
    }
  }

  private async recheck(planId: string): Promise<void> {
    const { prisma } = this.database;
    const plan = await readPlan(prisma, planId);
    // The sample fleet's approval rule is as made up as its plans.
    if (!plan || isSamplePlan(plan)) return;
    const [clusterPlans, steps] = [
      await readClusterPlans(prisma, planId),
      await readSteps(prisma, { planId }),
    ];
    const check = await this.checks.of({ plan, clusterPlans, steps });
    await this.life.send(planId, { type: 'recheck', check, seenAt: plan.updatedAt });
  }
}
