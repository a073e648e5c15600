import { Injectable } from '@nestjs/common';
import type { Snapshot } from '@taintdeck/fleet';
import {
  extraEvictions,
  growthOf,
  isOutstanding,
  isWaiting,
  personOf,
  stepsOf,
  type Plan,
} from '@taintdeck/planning';
import { Config, DomainError, type Actor } from '@taintdeck/platform';
import { reason, type Reason } from '@taintdeck/scheduling';
import { Database, type Transaction } from '@taintdeck/store';
import { approvalReasonsOf } from '../preview/approval-need';
import type { EvictedPod, Part, PreviewedPart, WholePlan } from '../store/plan-model';
import { conclude } from './settle';
import { refuseOverlap } from '../store/expiry-overlap';
import { launch } from './launch';
import { Observations, statesIn } from '../observing/observations';
import { requireAllowed, requireOpen } from '../rights/plan-actions';
import { PlanLog } from '../store/plan-log';
import { updatePart, updatePlan } from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';
import { assessInSlices } from '../preview/assess-in-slices';
import { spareEvictions } from '../preview/summary';
import { evictedPods } from '../aftermath/recorded';
import { differenceView } from '../reading/impact-view';
import { PlanViews, type PlanView } from '../reading/plan-views';
import { blockersView } from '../reading/preview-view';
import { partsSeenBy } from '../store/visibility';
import { inheritedApprovalReasons, isOutrun } from './source-plan';

type Start = 'apply' | 'retry';

interface Verdict {
  /** The parts as they would be previewed now, for the clusters that answered. */
  readonly judged: readonly PreviewedPart[];
  readonly unreachable: ReadonlyMap<string, Reason>;
}

/** The gate between a plan and the executors: rights, staleness and approval, all on fresh state. */
@Injectable()
export class Applier {
  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly observations: Observations,
    private readonly planLog: PlanLog,
    private readonly views: PlanViews,
    private readonly config: Config,
  ) {}

  async start(actor: Actor, id: string, action: Start): Promise<PlanView> {
    const whole = await this.store.find(actor, id);
    const needed = action === 'apply' ? isWaiting(whole.plan) : whole.plan.status !== 'applying';
    const observed = await this.observations.ofParts(whole.parts, needed ? { maxAge: 0 } : {});
    requireAllowed(actor, action, whole, statesIn(observed));
    if (this.config.flags.readOnly) throw new DomainError('forbidden', 'read_only');
    if (!hasStarted(actor, action, whole)) {
      const verdict = await judge(
        whole,
        observed,
        await evictedPods(this.database.prisma, whole.plan, whole.parts),
      );
      // A refusal can change the plan, so it is thrown only once that is committed.
      const refusal = await this.store.change(id, async (transaction, plan) => {
        if (hasStarted(actor, action, { ...whole, plan })) return null;
        if (plan.updatedAt > whole.plan.updatedAt)
          throw new DomainError('conflict', 'plan_changed_meanwhile');
        return this.admit(transaction, actor, action, whole, verdict);
      });
      if (refusal) throw refusal;
      if (whole.plan.sourcePlanId !== null) await this.store.announce(whole.plan.sourcePlanId);
    }
    return this.views.get(actor, id);
  }

  private async admit(
    transaction: Transaction,
    actor: Actor,
    action: Start,
    whole: WholePlan,
    { judged, unreachable }: Verdict,
  ): Promise<DomainError | null> {
    const { plan, parts, steps } = whole;
    const planId = plan.id;
    if (plan.expiresAt && plan.expiresAt <= new Date()) return new DomainError('conflict', 'plan_expired');
    if (await isOutrun(transaction, plan)) {
      await conclude(transaction, planId, 'stale', reason('revert_outrun'));
      return staleError(actor, parts);
    }
    if (judged.some(({ growth }) => growth)) {
      for (const { clusterId, growth } of judged)
        await updatePart(transaction, { planId, clusterId }, { growth });
      await conclude(transaction, planId, 'stale', reason('plan_stale'));
      return staleError(actor, judged);
    }
    const blocked = [judged, parts].find((set) => set.some(({ preview }) => preview.blockers.length > 0));
    if (blocked) {
      const blockers = partsSeenBy(actor, blocked).flatMap((part) =>
        blockersView(part, part.preview.blockers),
      );
      return new DomainError('conflict', 'plan_blocked', {}, { blockers });
    }
    if (await this.holdForApproval(transaction, whole))
      return new DomainError('conflict', 'approval_required');
    await refuseOverlap(transaction, steps.filter(isOutstanding), [planId, plan.sourcePlanId]);
    for (const { clusterId, summary } of judged)
      await updatePart(transaction, { planId, clusterId }, { summary });
    await launch(transaction, plan, {
      by: personOf(actor),
      judged: judged.map(({ clusterId }) => clusterId),
      // With waves, a cluster has until its turn to come back.
      unreachable: plan.method.waves ? new Map() : unreachable,
    });
    await this.planLog.record(transaction, actor, planId, action === 'apply' ? 'applied' : 'retried', {
      reason: plan.reason,
    });
    return null;
  }

  /** Goes by today's rules. */
  private async holdForApproval(
    transaction: Transaction,
    { plan, parts, steps }: WholePlan,
  ): Promise<boolean> {
    if (plan.approval || (plan.origin === 'expiry' && plan.approvalReasons.length === 0)) return false;
    const byRules = await approvalReasonsOf(transaction, { parts, steps, method: plan.method });
    const approvalReasons = byRules.length > 0 ? byRules : await inheritedApprovalReasons(transaction, plan);
    if (approvalReasons.length === 0) return false;
    if (plan.status !== 'awaiting_approval')
      await updatePlan(transaction, plan.id, { status: 'awaiting_approval', approvalReasons });
    return true;
  }
}

/** True when asking again has nothing to add. Throws when the plan can no longer be started. */
function hasStarted(actor: Actor, action: Start, { plan, parts, steps }: WholePlan): boolean {
  if (plan.status === 'stale') throw staleError(actor, parts);
  if (plan.status === 'applying' || (action === 'apply' && hasRun(plan))) return true;
  requireOpen(action, plan, steps);
  return false;
}

function hasRun({ status }: Plan): boolean {
  return status === 'applied' || status === 'partly_applied' || status === 'failed';
}

function staleError(actor: Actor, parts: readonly Part[]): DomainError {
  return new DomainError(
    'conflict',
    'plan_stale',
    {},
    { difference: differenceView(partsSeenBy(actor, parts)) },
  );
}

async function judge(
  { plan, parts, steps }: WholePlan,
  observed: readonly Snapshot[],
  evicted: ReadonlyMap<string, EvictedPod[]>,
): Promise<Verdict> {
  const judged: PreviewedPart[] = [];
  const unreachable = new Map<string, Reason>();
  for (const part of parts) {
    const own = stepsOf(part, steps);
    const outstanding = own.filter(isOutstanding);
    if (outstanding.length === 0) continue;
    const observation = observed.find(({ cluster }) => cluster.id === part.clusterId);
    if (!observation || observation.fault) {
      unreachable.set(part.clusterId, observation?.fault ?? reason('step_cluster_removed'));
      continue;
    }
    const { state } = observation;
    const { impact, blockers } = await assessInSlices(state, { steps: outstanding, method: plan.method });
    const comparison = {
      shown: part.preview.impact,
      now: impact,
      state,
      steps: own,
      evicted: plan.appliedAt && (evicted.get(part.clusterId) ?? []),
    };
    const latest = parts.map((one) => judged.find(({ clusterId }) => clusterId === one.clusterId) ?? one);
    judged.push({
      ...part,
      growth: growthOf(comparison, spareEvictions(plan.method, latest, part.clusterId)),
      summary: { ...part.summary, extraEvictions: extraEvictions(comparison) },
      preview: { ...part.preview, impact, blockers },
    });
  }
  return { judged, unreachable };
}
