import {
  drainSteps,
  impactSteps,
  reason,
  subjectKey,
  type ClusterEdit,
  type ClusterImpact,
  type ClusterState,
  type NodeEdit,
  type PodOnNode,
  type Reason,
  type WorkloadEdit,
} from '@taintdeck/scheduling';
import { taintsChangedBy } from '../fields/taints';
import { findTarget } from '../intent/find-target';
import { decide } from '../intent/intent';
import { addsNoExecute } from '../intent/node-intent';
import { phaseOf } from '../plan/phases';
import { directly, type Method, type Step } from '../plan/plan';
import { causedHarm } from './caused-harm';
import { withRollouts } from './rollouts';
import { warning, type Warning } from './warning';

/** Steps of one cluster, and how they are carried out. */
export interface PlannedEdit {
  readonly steps: readonly Step[];
  readonly method: Method;
}

export interface Assessment {
  readonly impact: ClusterImpact;
  /** While there is one, the steps must not be started. */
  readonly blockers: readonly Warning[];
}

/** What the steps would do to this state. It pauses often, so that a server can answer others meanwhile. */
export function* assess(state: ClusterState, { steps, method }: PlannedEdit): Generator<void, Assessment> {
  const edit = editOf(state, steps, method);
  const impact = withRollouts(state, edit, yield* impactSteps(state, edit));
  const drains = method.strategy === 'drain' && steps.some(addsNoExecute);
  const holds = method.fenceFirst && impact.reEvicted.length > 0;
  const passing = drains || holds ? (yield* drainSteps(state, edit)).blockers : [];
  const unheld = new Set(passing.map(({ workload }) => subjectKey(workload)));
  const reEvicted = impact.reEvicted.filter((workload) => !holds || unheld.has(subjectKey(workload)));
  return {
    impact: { ...impact, reEvicted },
    blockers: [
      ...(drains ? drainBlockers(state, passing) : []),
      ...(yield* midwayBlockers(state, steps, impact)),
    ],
  };
}

/** What these steps would write, were they run on this state. Conflicts write nothing. */
export function editOf(state: ClusterState, steps: readonly Step[], method: Method): ClusterEdit {
  const nodes: NodeEdit[] = [];
  const workloads: WorkloadEdit[] = [];
  const waves = new Map<number, string[]>();
  for (const step of steps) {
    const target = findTarget(state, step.subject);
    const decision = decide(step, target);
    if (decision.outcome !== 'write') continue;
    const { taints, cordon, tolerations = [] } = decision.after;
    if (target?.kind !== 'Node') {
      workloads.push({ subject: step.subject, tolerations });
      continue;
    }
    nodes.push({
      name: target.name,
      taints: taints ?? target.taints,
      unschedulable: cordon ?? target.unschedulable,
    });
    const wave = waves.get(step.wave) ?? [];
    waves.set(step.wave, wave);
    wave.push(target.name);
  }
  return { nodes, workloads, strategy: method.strategy, ...(method.waves && { waves: [...waves.values()] }) };
}

/** What rests on the last known state of a cluster is not known to be all. */
export function withFault(impact: ClusterImpact, fault: Reason | null): ClusterImpact {
  return fault ? { ...impact, complete: false, unknown: [fault, ...impact.unknown] } : impact;
}

/** Lifting a taint or a cordon harms nothing, even where the impact is unknown. */
export function mayHarm({ impact, blockers }: Assessment, steps: readonly Step[]): boolean {
  const restricts = ({ intent, status }: Step): boolean =>
    status === 'pending' &&
    (intent.type === 'workload' || taintsChangedBy(intent).add.length > 0 || intent.cordon?.to === true);
  const { evictions, stranded, complete } = causedHarm(impact);
  return (
    blockers.some(({ reason: { code } }) => code === 'plan_evicts_midway') ||
    evictions.length + stranded.length > 0 ||
    (!complete && steps.some(restricts))
  );
}

/** Whether writing these steps directly breaks a disruption budget, or may, where budgets cannot be read. */
export function needsDrain(impact: ClusterImpact, steps: readonly Step[]): boolean {
  const { budgets, evictions, unknown } = causedHarm(impact);
  const mayBreak = evictions.length > 0 && unknown.some(({ code }) => code === 'impact_budgets_unreadable');
  return (budgets.length > 0 || mayBreak) && steps.some(addsNoExecute);
}

function drainBlockers(state: ClusterState, passing: readonly PodOnNode[]): Warning[] {
  if (state.unreadable.includes('Pod')) return [warning('error', null, 'drain_needs_pods')];
  return passing.map(({ namespace, pod }) =>
    warning('error', { kind: 'Pod', namespace, name: pod }, reason('drain_fence_passed', { namespace, pod })),
  );
}

/**
 * The impact is that of the end state, but tolerations are written before taints are added. A node that swaps one
 * NoExecute taint for another has the old one until then, and pods that no longer tolerate it would go unannounced.
 */
function* midwayBlockers(
  state: ClusterState,
  steps: readonly Step[],
  atEnd: ClusterImpact,
): Generator<void, Warning[]> {
  if (steps.every(({ intent }) => intent.type === 'node')) return [];
  const early = steps.filter(({ intent }) => phaseOf(intent) !== 'restrict');
  if (early.length === steps.length) return [];
  const announced = new Set(atEnd.evictions.map(({ uid }) => uid));
  const { evictions } = causedHarm(yield* impactSteps(state, editOf(state, early, directly)));
  const unannounced = evictions.filter(({ uid }) => !announced.has(uid));
  return [...new Set(unannounced.map(({ taint }) => taint))].map((taint) =>
    warning('error', null, reason('plan_evicts_midway', { taint })),
  );
}
