import { Injectable } from '@nestjs/common';
import { ListWindow, type DraftOf, getPlan } from '@taintdeck/contract';
import {
  chooseNodes,
  expiryProblem,
  noConsent,
  openActions,
  refusalTo,
  stepsOf,
  tooLate,
  type Action,
} from '@taintdeck/planning';
import { type Call, Clock, Config, Handles, type Actor } from '@taintdeck/platform';
import { reason, type Reason } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { Observations, statesIn } from '../observing/observations';
import { senderOf } from '../rights/sender';
import { loadedOf } from '../store/family-rows';
import type { EvictedPod, PreviewedClusterPlan, States, WholePlan } from '../store/plan-model';
import { clusterPlanOfRow, planOfRow } from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';
import { evictedPods, undoneSteps } from '../aftermath/recorded';
import { aftermathView } from './aftermath-view';
import { differenceView } from './impact-view';
import { previewView } from './preview-view';
import { runView } from './run-view';
import { stateView, summaryView, tallyOf } from './summary-view';
import { seenBy, type Seen } from '../store/visibility';

export type PlanView = DraftOf<typeof getPlan>;

/** A plan as one reader may see it. Every reply that holds a plan is made here. */
@Injectable()
export class PlanViews {
  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly observations: Observations,
    private readonly config: Config,
    private readonly clock: Clock,
  ) {}

  @Handles(getPlan)
  one({ actor, params }: Call<typeof getPlan>): Promise<PlanView> {
    return this.get(actor, params.id, new ListWindow(params));
  }

  async get(actor: Actor, id: string, window?: ListWindow): Promise<PlanView> {
    return this.of(actor, await this.store.find(actor, id), window);
  }

  async of(actor: Actor, whole: WholePlan, window = new ListWindow()): Promise<PlanView> {
    const { plan, steps } = whole;
    const { prisma } = this.database;
    const now = this.clock.now();
    const clusterPlans = seenBy(actor, whole.clusterPlans);
    const [snapshots, undone, evicted, linkedPlans] = await Promise.all([
      this.observations.ofKnown(clusterPlans),
      undoneSteps(prisma, plan, steps, now),
      evictedPods(prisma, plan, clusterPlans),
      prisma.plan.findMany({
        where: {
          sourcePlanId: plan.id,
          clusterPlans: { some: { clusterId: { in: clusterPlans.map(({ clusterId }) => clusterId) } } },
        },
        include: { clusterPlans: { omit: { preview: true } } },
        orderBy: { createdAt: 'asc' },
      }),
    ]);
    const states = statesIn(snapshots);
    const [loaded, sender] = [loadedOf(whole), senderOf(actor, whole, states)];
    return {
      ...summaryView(actor, whole, steps.map(tallyOf), now),
      ...previewView(clusterPlans, { steps, method: plan.method }, window, undone),
      fenceFirst: plan.method.fenceFirst,
      consent: plan.method.consent ?? noConsent,
      run: runView(plan, clusterPlans, { steps, snapshots, now }),
      actions: openActions(loaded).map((name) => ({
        name,
        refusal: refusalTo(sender, name, loaded) ?? this.obstacleTo(name, whole, now),
      })),
      expiryProblem: expiryProblemOf(whole, now),
      difference: differenceView(clusterPlans),
      draining: clusterPlans.flatMap(({ clusterName: cluster, drain, scope }) => {
        if (!drain || drain.remaining === 0) return [];
        return {
          ...drain,
          cluster,
          waitingOn: drain.waitingOn.filter(({ namespace }) => scope.sees(namespace)),
        };
      }),
      evicted: evictedView(clusterPlans, evicted, window),
      aftermath: aftermathView(plan, clusterPlans),
      lateMatches: clusterPlans.flatMap((clusterPlan) => lateMatchesOf(clusterPlan, whole, states)),
      linkedPlans: linkedPlans.map(({ clusterPlans: own, ...row }) => {
        const linked = {
          plan: planOfRow(row),
          clusterPlans: own.map(clusterPlanOfRow),
          family: whole.family,
        };
        return { id: row.id, origin: row.origin, status: row.status, state: stateView(linked, now) };
      }),
      omitted: window.omitted,
    };
  }

  private obstacleTo(action: Action, { plan, clusterPlans }: WholePlan, now: Date): Reason | null {
    const writes = ['apply', 'retry', 'revert', 'refresh'].includes(action);
    if (writes && this.config.flags.readOnly) return reason('read_only');
    // A retry is for now, whenever the plan was first to start.
    if (action === 'retry') return tooLate({ ...plan, startAt: null }, now);
    const late = ['apply', 'approve', 'break-glass'].includes(action) ? tooLate(plan, now) : null;
    if (late || action !== 'apply') return late;
    if (clusterPlans.some(({ preview }) => preview.blockers.length > 0)) return reason('plan_blocked');
    const needsApprover = plan.approvalReasons.some(({ code }) => code === 'approval_rule_met');
    return plan.status === 'awaiting_approval' && needsApprover ? reason('approval_required') : null;
  }
}

/** Told on the plan that has expired, and on its expiry. */
function expiryProblemOf({ plan, family }: WholePlan, now: Date): Reason | null {
  const expired = family.find(({ expiryPlanId }) => expiryPlanId === plan.id);
  if (expired) return expiryProblem(expired, plan, now);
  return expiryProblem(
    plan,
    family.find(({ id }) => id === plan.expiryPlanId),
    now,
  );
}

function evictedView(
  clusterPlans: readonly Seen<PreviewedClusterPlan>[],
  evicted: ReadonlyMap<string, EvictedPod[]>,
  window: ListWindow,
): PlanView['evicted'] {
  const pods = clusterPlans.flatMap(({ clusterId, clusterName: cluster, preview, scope }) => {
    const predicted = new Set(preview.impact.evictions.map(({ uid }) => uid));
    return (evicted.get(clusterId) ?? []).map(({ namespace, name, uid, at }) => {
      return {
        cluster,
        namespace,
        pod: name,
        at,
        predicted: predicted.has(uid),
        visible: scope.sees(namespace),
      };
    });
  });
  return {
    count: pods.length,
    unpredicted: pods.filter(({ predicted }) => !predicted).length,
    pods: window.cut(
      'evicted',
      pods.filter(({ visible }) => visible).sort((a, b) => Number(a.predicted) - Number(b.predicted)),
    ),
  };
}

function lateMatchesOf(
  clusterPlan: PreviewedClusterPlan,
  { steps }: WholePlan,
  states: States,
): PlanView['lateMatches'] {
  const state = states.get(clusterPlan.clusterId);
  if (!state) return [];
  const targets = new Set(stepsOf(clusterPlan, steps).map(({ uid }) => uid));
  const matching = new Set(clusterPlan.choices.flatMap((choice) => chooseNodes(state, choice)));
  return [...matching]
    .filter(({ uid }) => !targets.has(uid))
    .map(({ name }) => ({ cluster: clusterPlan.clusterName, name }));
}
