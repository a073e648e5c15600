import { groupBy } from '../group-by';
import type { ClusterState, PodRecord } from '../model';
import { statesCapacity } from '../occupancy/capacity';
import { isDaemonSet } from '../placement/profile';
import { poolLabelOf, poolOf } from '../platforms/pools';
import type { Steps } from '../steps';
import { bySubject, compareText, distinctNames, subjectKey } from '../subject';
import { budgetsBrokenBy, type Draw } from './budgets';
import { failingJobs } from './fates';
import { type ClusterImpact, type Outage, podFates, type WorkloadOutcome } from './impact-model';
import { readyAmong } from './readiness';
import { about, groupOf } from './replacement';
import type { Departure, Replacements, Scheduling } from './replacements';
import { limitsOf } from './rollout';

type WorkloadLists = Pick<
  ClusterImpact,
  'workloads' | 'outages' | 'pending' | 'notJudged' | 'displaced' | 'capacity'
>;

/** The impact, workload by workload. A drain keeps to the budgets in `drained`, and nothing to those in `deleted`. */
export function* workloadLists(
  state: ClusterState,
  replacements: Replacements,
  { drained, deleted }: Readonly<Record<'drained' | 'deleted', readonly Draw[]>>,
  paced: boolean,
): Steps<WorkloadLists> {
  const { casualties, scheduling, preempted } = replacements;
  const poolLabel = poolLabelOf(state);
  const guards = new Map(drained.flatMap((draw) => draw.covered.map((pod) => [pod, draw] as const)));
  const broken = budgetsBrokenBy(deleted);
  const failing = failingJobs(state, casualties);
  const workloads: WorkloadOutcome[] = [];
  const outages: Outage[] = [];
  const mostPending = new Map<string, number>();
  for (const [key, own] of groupBy<Departure, string>([...casualties, ...preempted], ({ workload }) =>
    subjectKey(workload),
  )) {
    yield;
    const [{ workload, pod }] = own;
    const endsWithJob = (each: PodRecord): boolean => {
      const job = failing.size > 0 ? state.controllerOf(each) : undefined;
      return job !== undefined && failing.has(job);
    };
    const rolled = own.filter(({ cause }) => cause === 'rollout').map((each) => each.pod.uid);
    const { surge = 0, unavailable = 0 } =
      rolled.length > 0 && workload.controller ? limitsOf(workload.controller) : {};
    // A rollout whose new pods find no node goes no further, and keeps the rest of the old ones.
    if (rolled.length > 0) mostPending.set(key, own.length - rolled.length + surge + unavailable);
    const keptUp = (workload.controller?.replicas ?? 0) - unavailable;
    const counts = readyCounts(readyAmong(state.podsOf(workload)), own, {
      guards,
      endsWithJob,
      paced,
      keptUp,
    });
    const destinations = destinationsOf(
      (scheduling.get(key)?.placedOn ?? []).map((node) => poolOf(node, poolLabel)),
    );
    const fate = podFates.find((each) => own.some((casualty) => casualty.fate === each)) ?? 'replaced';
    const breaks = distinctNames(own.flatMap((each) => broken.get(each.pod) ?? []));
    workloads.push(
      about(workload, {
        evicted: own.length,
        fate,
        destinations,
        ...counts,
        ...(rolled.length > 0 && { rolled }),
        ...(breaks.length > 0 && { breaks }),
      }),
    );
    if (counts.readyBefore > 0 && counts.readyDuring === 0 && !isDaemonSet(workload) && !pod.mirror)
      outages.push(about(workload, { group: groupOf(workload, pod), lasting: counts.readyAfter === 0 }));
  }

  const scheduled = [...scheduling.values()];
  const victims = groupBy(preempted, ({ workload }) => workload);
  return {
    workloads: workloads.sort(worstFirst),
    outages: outages.sort((a, b) => Number(b.lasting) - Number(a.lasting) || bySubject(a, b)),
    pending: scheduled
      .filter(({ atMost }) => atMost > 0)
      .map((each) => {
        const { workload, reasons, mayBeHelped, unjudged } = each;
        const most = mostPending.get(subjectKey(workload)) ?? Infinity;
        const [atLeast, atMost] = [Math.min(each.atLeast, most), Math.min(each.atMost, most)];
        const certain = atLeast === atMost && !mayBeHelped && unjudged === 0;
        return about(workload, {
          group: subjectKey(workload),
          pods: Math.min(pendingPods(each), most),
          atLeast,
          atMost,
          certain,
          reasons,
        });
      })
      .sort((a, b) => Number(b.certain) - Number(a.certain) || b.pods - a.pods || bySubject(a, b)),
    notJudged: scheduled
      .filter(({ unjudged }) => unjudged > 0)
      .map(({ workload, unjudged, doubts }) => about(workload, { pods: unjudged, reasons: doubts }))
      .sort(bySubject),
    displaced: [...victims]
      .map(([workload, own]) =>
        about(workload, {
          pods: own.length,
          nodes: distinctNames(own.map(({ node }) => node.name)),
        }),
      )
      .sort((a, b) => b.pods - a.pods || bySubject(a, b)),
    capacity: state.nodes.some(statesCapacity) ? capacityOf(scheduled) : [],
  };
}

export function destinationsOf(pools: readonly (string | null)[]): WorkloadOutcome['destinations'] {
  return [...groupBy(pools, (pool) => pool)]
    .map(([pool, own]) => ({ pool, pods: own.length }))
    .sort((a, b) => b.pods - a.pods || compareText(a.pool ?? '', b.pool ?? ''));
}

interface Pace {
  readonly guards: ReadonlyMap<PodRecord, Draw>;
  readonly endsWithJob: (pod: PodRecord) => boolean;
  readonly paced: boolean;
  /** A rollout takes no pod that would leave fewer than these ready. */
  readonly keptUp: number;
}

function readyCounts(
  ready: readonly PodRecord[],
  casualties: readonly Departure[],
  { guards, endsWithJob, paced, keptUp }: Pace,
): Pick<WorkloadOutcome, 'readyBefore' | 'readyDuring' | 'readyAfter'> {
  const byUid = new Map(casualties.map((casualty) => [casualty.pod.uid, casualty]));
  let [staying, returning, awaited, rolled] = [0, 0, 0, 0];
  const drawn = new Map<Draw, number>();
  for (const pod of ready) {
    const casualty = byUid.get(pod.uid);
    if (!casualty || casualty.fate === 'mirror') {
      if (!endsWithJob(pod)) staying++;
      continue;
    }
    if (casualty.fate === 'replaced' || casualty.fate === 'up-to-owner') returning++;
    if (casualty.cause === 'rollout') rolled++;
    const draw = guards.get(casualty.pod);
    if (!draw) continue;
    // A drain takes no more at one time than the budget allows.
    drawn.set(draw, (drawn.get(draw) ?? 0) + 1);
    if ((drawn.get(draw) ?? 0) > draw.allowed) awaited++;
  }
  const readyDuring = Math.max(
    staying + awaited,
    // A rollout starts before anything is evicted, and may begin with the pods that would have stayed.
    staying + rolled - Math.max(0, ready.length - keptUp),
    Number(paced && ready.length > 1 && returning > 0),
  );
  return { readyBefore: ready.length, readyDuring, readyAfter: Math.max(readyDuring, staying + returning) };
}

function pendingPods({ unplaced, atLeast, atMost }: Scheduling): number {
  return Math.min(atMost, Math.max(unplaced, atLeast, 1));
}

function capacityOf(scheduled: readonly Scheduling[]): ClusterImpact['capacity'] {
  return scheduled
    .filter(({ unjudged }) => unjudged === 0)
    .map((each) => {
      const { workload, replacements, reasons } = each;
      const short = reasons.flatMap(({ params: { resource } }) =>
        resource === undefined ? [] : [String(resource)],
      );
      return about(workload, {
        replacements,
        fitting: replacements - pendingPods(each),
        short: [...new Set(short)].sort(),
      });
    })
    .sort((a, b) => b.replacements - b.fitting - (a.replacements - a.fitting) || bySubject(a, b));
}

export function worstFirst(a: WorkloadOutcome, b: WorkloadOutcome): number {
  return (
    Math.sign(a.readyAfter) - Math.sign(b.readyAfter) ||
    Math.sign(a.readyDuring) - Math.sign(b.readyDuring) ||
    // Otherwise a list of bare pods would push a large service out of sight.
    b.readyBefore - b.readyAfter - (a.readyBefore - a.readyAfter) ||
    podFates.indexOf(a.fate) - podFates.indexOf(b.fate) ||
    bySubject(a, b)
  );
}
