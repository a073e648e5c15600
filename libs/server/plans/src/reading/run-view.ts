import type { Draft, planSummary, rehearsal, rollingRun, stepMaintenance } from '@taintdeck/contract';
import type { Snapshot } from '@taintdeck/fleet';
import {
  agreedHarm,
  estimatedEnd,
  isUnderWay,
  pauseReason,
  stepsOf,
  unrecovered,
  wordedWait,
  type Method,
  type Plan,
  type Step,
  type Wait,
} from '@taintdeck/planning';
import { quoting, reason, subjectKey, type Reason } from '@taintdeck/scheduling';
import type { ClusterPlan, PreviewedClusterPlan } from '../store/plan-model';
import type { Seen } from '../store/visibility';

const hidden = reason('wait_hidden');

export function rollingView({ rolling }: Method): Draft<typeof planSummary>['rolling'] {
  return rolling ? { holdSeconds: null, until: null, window: null, ...rolling } : null;
}

/** Why it is paused, or else why it has stopped. Either can name what this reader may not see. */
export function outcomeView(
  { run, outcome }: Plan,
  clusterPlans: readonly Seen<ClusterPlan>[],
  seesAll: boolean,
): Reason | null {
  const pause = run?.pause;
  if (!pause)
    return outcome?.code === 'start_refused' && !seesAll
      ? quoting(reason(outcome.code), reason('plan_partly_hidden'))
      : outcome;
  const seen = clusterPlans.find(({ clusterId }) => clusterId === pause.clusterId);
  if (pause.clusterId === null) return pauseReason(pause);
  return seen
    ? pauseReason(pause, (wait) => waitView(seen, wait))
    : pauseReason({ ...pause, node: null }, () => hidden);
}

export function maintenanceView(
  clusterPlan: Seen<ClusterPlan>,
  { phase, maintenance }: Step,
  { rolling }: Method,
): Draft<typeof stepMaintenance> | null {
  if (!maintenance) return null;
  const { zone, since, waits } = maintenance;
  const holdSeconds = phase === 'out' ? rolling?.holdSeconds : undefined;
  return {
    zone,
    since,
    heldUntil:
      holdSeconds === undefined ? null : new Date(Date.parse(since ?? '') + holdSeconds * 1000).toISOString(),
    waitingFor: waitsView(clusterPlan, waits),
  };
}

export function rehearsalView(
  clusterPlans: readonly Seen<PreviewedClusterPlan>[],
): Draft<typeof rehearsal> | null {
  const all = clusterPlans.flatMap(({ preview, ...seen }) =>
    preview.rehearsal ? { ...preview.rehearsal, seen } : [],
  );
  if (all.length === 0) return null;
  return {
    largestBatch: all
      .flatMap(({ batches }) => batches)
      .reduce((most, { length }) => Math.max(most, length), 0),
    safeBatch: Math.max(...all.map(({ safeBatch }) => safeBatch)),
    evictions: all.reduce((sum, { evictions }) => sum + evictions, 0),
    unavoidable: all.flatMap(({ unavoidable, seen: { clusterName: cluster, scope } }) =>
      unavoidable.filter(({ namespace }) => scope.sees(namespace)).map((outage) => ({ ...outage, cluster })),
    ),
  };
}

export function runView(
  plan: Plan,
  clusterPlans: readonly Seen<PreviewedClusterPlan>[],
  { steps, snapshots, now }: { steps: readonly Step[]; snapshots: readonly Snapshot[]; now: Date },
): Draft<typeof rollingRun> | null {
  if (!plan.method.rolling || !(isUnderWay(plan) || plan.status === 'scheduled')) return null;
  const active = clusterPlans.find((each) => each.active);
  const snapshotOf = ({ clusterId }: ClusterPlan): Snapshot | undefined =>
    snapshots.find(({ cluster }) => cluster.id === clusterId);
  const down = clusterPlans.flatMap((clusterPlan) => {
    const state = snapshotOf(clusterPlan)?.state;
    const moved = stepsOf(clusterPlan, steps).flatMap(
      ({ maintenance }) => maintenance?.baseline?.workloads ?? [],
    );
    const predicted = new Set(agreedHarm(clusterPlan.preview.impact).outages.map(subjectKey));
    const awaited = [
      ...new Map(moved.filter(({ ready }) => ready > 0).map((one) => [subjectKey(one), one])).values(),
    ];
    return (state && !state.unreadable.includes('Pod') ? unrecovered(state, awaited) : [])
      .filter(({ ready }) => ready === 0)
      .map((workload) => ({
        ...workload,
        cluster: clusterPlan.clusterName,
        predicted: predicted.has(subjectKey(workload)),
        visible: clusterPlan.scope.sees(workload.namespace),
      }));
  });
  const [downUnknown = null] = clusterPlans.flatMap((clusterPlan) => {
    const snapshot = snapshotOf(clusterPlan);
    if (!snapshot) return reason('cluster_not_fresh', { name: clusterPlan.clusterName });
    if (snapshot.fault) return clusterPlan.told(snapshot.fault);
    return snapshot.state.unreadable.includes('Pod') ? reason('aftermath_pods_unreadable') : [];
  });
  const { clusterId, node } = plan.run?.pause ?? {};
  const stalled = steps.find(
    (step) => step.clusterId === clusterId && step.subject.name === node && !step.finishedAt,
  );
  return {
    pausedAt: stalled && active ? { cluster: active.clusterName, name: stalled.subject.name } : null,
    waitingFor: active ? waitsView(active, plan.run?.waits ?? []) : [],
    down: down.filter(({ visible }) => visible),
    hiddenDown: down.filter(({ visible }) => !visible).length,
    downUnknown,
    estimatedEnd: estimatedEnd(plan, steps, now)?.toISOString() ?? null,
  };
}

function waitsView(clusterPlan: Seen<ClusterPlan>, waits: readonly Wait[]): Reason[] {
  return [...new Set(waits.map((wait) => waitView(clusterPlan, wait)))];
}

function waitView({ scope, told }: Seen<ClusterPlan>, wait: Wait): Reason {
  return scope.sees(wait.namespace ?? null)
    ? wordedWait({ ...wait, cause: wait.cause && told(wait.cause) })
    : hidden;
}
