import { matchesLabelSelector } from '../labels/match-labels';
import type { BudgetRecord, ClusterState, Labels, PodRecord } from '../model';
import { groupBy } from '../placement/node-classes';
import { isFinished } from '../state/fold-workload';
import { byName, compareText } from '../subject';
import type { BudgetImpact, PodOnNode } from './impact-model';
import { workloadsIn } from './locate';

interface Standing extends Pick<BudgetImpact, 'healthy' | 'desiredHealthy' | 'allowed'> {
  /** Whether deleting the pod draws on the budget. */
  readonly protects: (pod: PodRecord) => boolean;
}

/** The budgets under which the Eviction API would refuse to delete all of these pods together. */
export function budgetsExceeded(state: ClusterState, pods: readonly PodRecord[]): BudgetImpact[] {
  const budgetsIn = groupBy(state.budgets, ({ namespace }) => namespace);
  const exceeded: BudgetImpact[] = [];
  for (const [namespace, going] of groupBy(pods, (pod) => pod.namespace)) {
    const budgets = budgetsIn.get(namespace);
    if (!budgets) continue;
    const goingByLabels = groupBy(going, ({ labels }) => labels);
    let allByLabels: Map<Labels, PodRecord[]> | undefined;
    const all = (): Map<Labels, PodRecord[]> =>
      (allByLabels ??= groupBy(
        workloadsIn(state, namespace).flatMap((workload) => state.podsOf(workload)),
        ({ labels }) => labels,
      ));
    for (const budget of budgets) {
      const covered = coveredBy(budget, goingByLabels);
      if (covered.length === 0) continue;
      const { protects, ...standing } = budget.status
        ? standingByStatus(budget.status)
        : standingBySpec(state, budget, coveredBy(budget, all()));
      const evicted = covered.filter(protects).length;
      if (evicted > standing.allowed) exceeded.push({ namespace, name: budget.name, ...standing, evicted });
    }
  }
  const excess = ({ evicted, allowed }: BudgetImpact): number => evicted - allowed;
  return exceeded.sort(
    (a, b) => excess(b) - excess(a) || compareText(a.namespace, b.namespace) || byName(a, b),
  );
}

/** The Eviction API refuses these for good, however much their budgets allow. It asks no budget about a pending pod. */
export function underSeveralBudgets(state: ClusterState, pods: readonly PodOnNode[]): PodOnNode[] {
  const budgetsIn = groupBy(state.budgets, ({ namespace }) => namespace);
  return pods.filter(({ node, uid }) => {
    const pod = state.podsOn(node).find((each) => each.uid === uid);
    if (!pod || pod.phase === 'Pending' || isFinished(pod)) return false;
    const budgets = budgetsIn.get(pod.namespace) ?? [];
    return (
      budgets.filter(({ selector }) => selector && matchesLabelSelector(selector, pod.labels)).length > 1
    );
  });
}

function coveredBy({ selector }: BudgetRecord, byLabels: ReadonlyMap<Labels, PodRecord[]>): PodRecord[] {
  const covered: PodRecord[][] = [];
  for (const [labels, pods] of byLabels) {
    if (selector && matchesLabelSelector(selector, labels)) covered.push(pods);
  }
  return covered.flat().filter((pod) => !isFinished(pod));
}

function standingByStatus(status: NonNullable<BudgetRecord['status']>): Standing {
  const { currentHealthy: healthy, desiredHealthy, disruptionsAllowed: allowed } = status;
  return { healthy, desiredHealthy, allowed, protects: (pod) => isProtected(pod, healthy < desiredHealthy) };
}

/** A budget that is already short protects its running pods even while they are not ready. */
function isProtected(pod: PodRecord, short: boolean): boolean {
  return pod.ready || (short && pod.phase === 'Running');
}

/** What the disruption controller would write, for a budget from a file. */
function standingBySpec(state: ClusterState, budget: BudgetRecord, pods: readonly PodRecord[]): Standing {
  // A file that gives no pod's readiness describes a healthy cluster, not one where everything is down.
  const saysNothing = !pods.some(({ ready }) => ready);
  const healthy = pods.filter((pod) => !pod.terminating && (saysNothing ? pod.nodeName !== null : pod.ready));
  const expected = [...groupBy(pods, (pod) => state.workloadOf(pod))].reduce(
    (sum, [{ controller }, own]) => sum + (controller?.replicas ?? own.length),
    0,
  );
  const desiredHealthy =
    budget.maxUnavailable === null
      ? scaled(budget.minAvailable ?? 0, expected)
      : Math.max(0, expected - scaled(budget.maxUnavailable, expected));
  return {
    healthy: healthy.length,
    desiredHealthy,
    allowed: Math.max(0, healthy.length - desiredHealthy),
    protects: (pod) => saysNothing || isProtected(pod, healthy.length < desiredHealthy),
  };
}

/** Kubernetes rounds percentages up, for both fields. */
function scaled(amount: number | string, total: number): number {
  if (typeof amount === 'number') return amount;
  const number = Number.parseInt(amount, 10) || 0;
  return amount.endsWith('%') ? Math.ceil((number * total) / 100) : number;
}
