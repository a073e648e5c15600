import type { Draft, planSummary } from '@taintdeck/contract';
import {
  isSamplePlan,
  nextWaveAhead,
  revertedBy,
  stateOf,
  type Plan,
  type Step,
  type StepStatus,
} from '@taintdeck/planning';
import type { Actor } from '@taintdeck/platform';
import type { ClusterPlan } from '../store/plan-model';
import { impactSummaryView } from './impact-view';
import { outcomeView, rollingView } from './run-view';
import { hasVisibleStep, seenBy } from '../store/visibility';

export interface StepTally {
  readonly clusterId: string;
  readonly namespace: string | null;
  readonly status: string;
  readonly count: number;
}

export interface Summarised {
  readonly plan: Plan;
  readonly clusterPlans: readonly ClusterPlan[];
  /** At least its reversals, and theirs. */
  readonly family: readonly Plan[];
}

export function stateView({ plan, clusterPlans, family }: Summarised, now: Date): string {
  return stateOf({ ...plan, family }, { now, blocked: clusterPlans.some(({ summary }) => summary.blocked) });
}

const briefChanges = 20;

export function tallyOf({ clusterId, subject, status }: Step): StepTally {
  return { clusterId, namespace: subject.namespace, status, count: 1 };
}

export function summaryView(
  actor: Actor,
  summarised: Summarised,
  tallies: readonly StepTally[],
  now: Date,
): Draft<typeof planSummary> {
  const { plan, clusterPlans: all, family } = summarised;
  const reversal = revertedBy({ ...plan, family });
  const clusterPlans = seenBy(actor, all);
  const scopes = new Map(clusterPlans.map(({ clusterId, scope }) => [clusterId, scope]));
  const visible = tallies.filter(({ clusterId, namespace }) => scopes.get(clusterId)?.sees(namespace));
  const count = (wanted?: StepStatus): number =>
    visible.reduce(
      (sum, { status, count }) => sum + (wanted === undefined || status === wanted ? count : 0),
      0,
    );
  const changes = clusterPlans.flatMap(({ summary, scope }) =>
    summary.changes
      .filter(({ namespace, text }) => text !== '' && scope.sees(namespace))
      .map(({ text }) => text),
  );
  return {
    ...plan,
    sample: isSamplePlan(plan),
    state: stateView(summarised, now),
    revertedBy: reversal
      ? { planId: reversal.id, origin: reversal.origin, at: (reversal.finishedAt ?? now).toISOString() }
      : null,
    strategy: plan.method.strategy,
    maxEvictions: plan.method.maxEvictions ?? null,
    rolling: rollingView(plan.method),
    outcome: outcomeView(plan, clusterPlans, clusterPlans.length === all.length),
    startAt: plan.startAt?.toISOString() ?? null,
    clusters: clusterPlans.filter(hasVisibleStep).map(({ clusterName }) => clusterName),
    changes: [...new Set(changes)].slice(0, briefChanges),
    createdAt: plan.createdAt.toISOString(),
    updatedAt: plan.updatedAt.toISOString(),
    appliedAt: plan.appliedAt?.toISOString() ?? null,
    finishedAt: plan.finishedAt?.toISOString() ?? null,
    nextWaveAt: nextWaveAhead(plan, now)?.toISOString() ?? null,
    expiresAt: plan.expiresAt?.toISOString() ?? null,
    expiry: plan.expiryStatus && { status: plan.expiryStatus, planId: plan.expiryPlanId },
    impact: impactSummaryView(clusterPlans),
    progress: {
      total: count(),
      pending: count('pending'),
      applied: count('applied'),
      unchanged: count('unchanged'),
      conflict: count('conflict'),
      failed: count('failed'),
      skipped: count('skipped'),
    },
  };
}
