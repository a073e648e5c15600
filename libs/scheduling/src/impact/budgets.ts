import { groupBy } from '../group-by';
import { kept } from '../kept';
import { selectedIn } from '../labels/label-index';
import { matchesLabelSelector } from '../labels/match-labels';
import type { BudgetRecord, ClusterState, PodRecord, Reason } from '../model';
import { isFinished } from '../pod-facts';
import { reason } from '../reason';
import type { Steps } from '../steps';
import { byName, compareText } from '../subject';
import type { BudgetImpact, PodOnNode } from './impact-model';

interface Standing extends Pick<BudgetImpact, 'healthy' | 'desiredHealthy' | 'allowed'> {
  /** Whether deleting the pod draws on the budget. */
  readonly protects: (pod: PodRecord) => boolean;
}

/** A budget, with those of the pods that it covers. */
export interface Draw extends Omit<Standing, 'protects'> {
  readonly budget: BudgetRecord;
  readonly covered: readonly PodRecord[];
  /** Those of them whose deletion draws on it. */
  readonly drawing: readonly PodRecord[];
}

export function covers({ namespace, selector }: BudgetRecord, pod: PodRecord): boolean {
  return namespace === pod.namespace && selector !== null && matchesLabelSelector(selector, pod.labels);
}

export function* drawsOn(state: ClusterState, pods: readonly PodRecord[]): Steps<Draw[]> {
  const budgetsIn = groupBy(state.budgets, ({ namespace }) => namespace);
  const draws: Draw[] = [];
  for (const [namespace, going] of groupBy(pods, (pod) => pod.namespace)) {
    const budgets = budgetsIn.get(namespace);
    if (!budgets) continue;
    for (const budget of budgets) {
      const covered = coveredBy(budget, going);
      if (covered.length === 0) continue;
      const { protects, ...standing } = budget.status
        ? standingByStatus(budget, budget.status)
        : standingBySpec(state, budget, coveredBy(budget, state.podsIn(namespace)));
      draws.push({ budget, covered, drawing: covered.filter(protects), ...standing });
      yield;
    }
  }
  return draws;
}

/**
 * The budgets under which the Eviction API would refuse to delete all of their pods together.
 * For a drain, `returns` says whether a pod's replacement can become Ready, and so give its budget room again.
 */
export function budgetsExceeded(
  draws: readonly Draw[],
  returns?: (pod: PodRecord) => boolean,
): BudgetImpact[] {
  const exceeded = draws.filter(isExceeded).map((draw): BudgetImpact => {
    const {
      budget: { namespace, name },
      healthy,
      desiredHealthy,
      allowed,
      drawing,
    } = draw;
    const stuck = returns && whyStuck(name, draw, drawing, returns);
    return {
      namespace,
      name,
      healthy,
      desiredHealthy,
      allowed,
      evicted: drawing.length,
      ...(stuck && { stuck }),
    };
  });
  const excess = ({ evicted, allowed }: BudgetImpact): number => evicted - allowed;
  return exceeded.sort(
    (a, b) => excess(b) - excess(a) || compareText(a.namespace, b.namespace) || byName(a, b),
  );
}

/** For each pod that draws on a budget which is exceeded, the names of such budgets. */
export function budgetsBrokenBy(draws: readonly Draw[]): Map<PodRecord, string[]> {
  const names = new Map<PodRecord, string[]>();
  for (const { budget, drawing } of draws.filter(isExceeded))
    for (const pod of drawing) kept(names, pod, () => []).push(budget.name);
  return names;
}

function isExceeded({ drawing, allowed }: Draw): boolean {
  return drawing.length > allowed;
}

function whyStuck(
  budget: string,
  { allowed }: Pick<Standing, 'allowed'>,
  drawing: readonly PodRecord[],
  returns: (pod: PodRecord) => boolean,
): Reason | undefined {
  if (allowed === 0)
    return reason(drawing.some(({ ready }) => ready) ? 'drain_stuck_no_allowance' : 'drain_stuck_unready', {
      budget,
    });
  const pods = drawing.filter((pod) => !returns(pod)).length;
  return pods > allowed ? reason('drain_stuck_pending', { budget, pods, allowed }) : undefined;
}

/** The Eviction API refuses these for good, however much their budgets allow. It asks no budget about a pending pod. */
export function underSeveralBudgets(state: ClusterState, pods: readonly PodOnNode[]): PodOnNode[] {
  const budgetsIn = groupBy(state.budgets, ({ namespace }) => namespace);
  return pods.filter(({ node, uid }) => {
    const pod = state.podsOn(node).find((each) => each.uid === uid);
    if (!pod || pod.phase === 'Pending' || isFinished(pod)) return false;
    const budgets = budgetsIn.get(pod.namespace) ?? [];
    return budgets.filter((budget) => covers(budget, pod)).length > 1;
  });
}

function coveredBy({ selector }: BudgetRecord, pods: readonly PodRecord[]): PodRecord[] {
  return selectedIn(pods, selector, ({ labels }) => labels).filter((pod) => !isFinished(pod));
}

function standingByStatus(budget: BudgetRecord, status: NonNullable<BudgetRecord['status']>): Standing {
  const { currentHealthy: healthy, desiredHealthy, disruptionsAllowed: allowed } = status;
  return {
    healthy,
    desiredHealthy,
    allowed,
    protects: (pod) => isProtected(budget, pod, healthy, desiredHealthy),
  };
}

/** A running pod that is not ready goes freely only while the budget is met and asks for at least one pod. */
function isProtected(budget: BudgetRecord, pod: PodRecord, healthy: number, desiredHealthy: number): boolean {
  if (pod.ready) return true;
  const goesFreely = budget.alwaysEvictsUnhealthy ?? (healthy >= desiredHealthy && desiredHealthy > 0);
  return pod.phase !== 'Pending' && !goesFreely;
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
    protects: (pod) => saysNothing || isProtected(budget, pod, healthy.length, desiredHealthy),
  };
}

/** Kubernetes rounds percentages up, for both fields. */
function scaled(amount: number | string, total: number): number {
  if (typeof amount === 'number') return amount;
  const number = Number.parseInt(amount, 10) || 0;
  return amount.endsWith('%') ? Math.ceil((number * total) / 100) : number;
}
