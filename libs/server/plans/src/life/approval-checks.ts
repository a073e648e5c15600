import { Injectable } from '@nestjs/common';
import { Authenticator } from '@taintdeck/access';
import { actorParams } from '@taintdeck/contract';
import type { ApprovalCheck, Approval, Plan, Step } from '@taintdeck/planning';
import { sameValue } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { Observations } from '../observing/observations';
import { approvalReasonsOf } from '../preview/approval-need';
import { refusalOf } from '../rights/plan-rights';
import type { ClusterPlan } from '../store/plan-model';

interface Checked {
  readonly plan: Plan;
  readonly clusterPlans: readonly ClusterPlan[];
  readonly steps: readonly Step[];
}

/** Holds a plan and its approval against the rules and the cluster labels of today. */
@Injectable()
export class ApprovalChecks {
  constructor(
    private readonly database: Database,
    private readonly observations: Observations,
    private readonly authenticator: Authenticator,
  ) {}

  async of({ plan, clusterPlans, steps }: Checked): Promise<ApprovalCheck> {
    const { approval, method } = plan;
    const demands = { clusterPlans, steps, method };
    const approvalReasons = await approvalReasonsOf(this.database.prisma, demands);
    const stands = { approvalReasons, approverBarred: null };
    if (approval?.decision !== 'approved' || approvalReasons.length === 0) return stands;
    // While nothing else has changed, an approval outlives its approver's grant or token.
    const sameRules = approvalReasons.every((rule) =>
      plan.approvalReasons.some((one) => sameValue(one, rule)),
    );
    if (sameRules && !(await this.wasRelabelledSince(approval, clusterPlans))) return stands;
    const approver = await this.authenticator.actorById(approval.by.type, approval.by.id);
    const mayApprove =
      approver && !refusalOf(approver, 'approve', demands, await this.observations.statesOf(clusterPlans));
    return mayApprove ? stands : { approvalReasons, approverBarred: actorParams(approval.by) };
  }

  private async wasRelabelledSince({ at }: Approval, clusterPlans: readonly ClusterPlan[]): Promise<boolean> {
    const cluster = { in: clusterPlans.map(({ clusterName }) => clusterName) };
    const where = { action: 'cluster.relabelled', cluster, at: { gte: new Date(at) } };
    return (await this.database.prisma.accessEntry.count({ where })) > 0;
  }
}
