import { groupBy, reason, type PodFate, type Reason } from '@taintdeck/scheduling';
import { clausesOf, joinClauses, leadFigures, leadOf, type Headline } from '../messages/lead';
import { renderReason, type Locale, type ReasonCode } from '../messages/render-reason';
import type { Impact, ImpactSummary, WorkloadHarm } from '../operations/impact';
import { sectionsOf, type StorySection, type StoryTone } from './consequences';
import { poolName } from './describe-pools';
import { foldOf, leaversOfOldPreview, workloadKey, type FoldName, type InCluster } from './unharmed';

export type { StorySection, StoryTone };

type Eviction = Impact['evictions'][number];

/** What differs between a screen and a terminal. */
interface Voice {
  readonly locale: Locale;
  readonly duration: (seconds: number) => string;
}

/** An impact as every screen and command tells it, in this order. */
export interface ImpactStory {
  readonly headline: Headline;
  /** The workloads that are harmed or may be, worst first. */
  readonly harmed: readonly Story[];
  /** The part of the headline's counts that has no rows, because the reader may not see it. */
  readonly hidden: Reason | null;
  readonly folds: readonly Fold[];
  readonly sections: readonly StorySection[];
  readonly wordsOf: (pod: Eviction) => { readonly when: Reason; readonly fate: Reason };
}

/** One row for workloads that come to no harm. */
export interface Fold {
  readonly name: FoldName;
  readonly tone: StoryTone;
  readonly label: Reason;
  /** How many there are. A list that was cut short names fewer in `stories`. */
  readonly count: number;
  readonly subject: Reason;
  readonly text: Reason;
  readonly stories: readonly Story[];
}

/** All that an impact says about one workload. */
export interface Story extends InCluster {
  readonly key: string;
  readonly harm: WorkloadHarm;
  readonly tone: StoryTone;
  readonly label: Reason;
  /** Ready pods before, during and after, without repeats; `?` where more may return. Empty if not worked out. */
  readonly ready: readonly string[];
  /** What happens to it, and then why. */
  readonly events: readonly Reason[];
  readonly causes: readonly Reason[];
  /** Of its Pending pods. Null without any. */
  readonly certain: boolean | null;
  readonly destinations: Reason | null;
  /** How many of its pods go. `pods` lacks those that are rolled out or preempted, or were cut from a long list. */
  readonly evicted: number;
  readonly pods: readonly Eviction[];
}

const poolsNamed = 4;

const tones: Readonly<Record<WorkloadHarm, StoryTone>> = {
  down: 'bad',
  'briefly-down': 'bad',
  degraded: 'warn',
  unsure: 'warn',
  'over-budget': 'warn',
  moves: 'good',
  leaves: 'neutral',
};

/** As the cases of a message's `select` are written. */
const caseOf = (name: string): string => name.replaceAll('-', '_');

const eventOfFate = new Map<string, ReasonCode>([
  ['lost', 'story_lost'],
  ['job-fails', 'story_job_fails'],
  ['stuck-terminating', 'story_stuck'],
  ['held-back', 'story_held_back'],
  ['up-to-owner', 'story_up_to_owner'],
] satisfies [PodFate, ReasonCode][]);

export function tellImpact(impact: Impact, { locale, duration }: Voice): ImpactStory {
  const byFold = groupBy(storiesOf(impact, locale), foldOf);
  const folds = (['moves', 'daemonSets', 'leaves'] as const).map((name): Fold => {
    const { workloads: count, pods, destinations } = impact.unharmed[name];
    const harm = name === 'moves' ? name : 'leaves';
    const [largest] = destinations;
    const places = largest?.pods === pods ? poolName(largest.pool, locale) : placesOf(destinations, locale);
    return {
      name,
      tone: tones[harm],
      label: reason('story_harm', { harm: name === 'moves' || pods > 0 ? harm : 'stays' }),
      count,
      subject: reason('fold_subject', { name, count }),
      text: reason('fold_text', { name, count: pods, places: places || 'none' }),
      stories: byFold.get(name) ?? [],
    };
  });
  const simulated = impact.counts.pending !== null;
  return {
    headline: headlineOf(impact, locale),
    harmed: byFold.get(null) ?? [],
    hidden: hiddenHarm(impact, locale),
    folds: folds.filter(({ count }) => count > 0),
    sections: sectionsOf(impact, duration),
    wordsOf: ({ cause, afterSeconds, fate }) => ({
      when: reason('pod_when', {
        how: caseOf(cause),
        seconds: afterSeconds,
        duration: duration(afterSeconds),
      }),
      // In a preview of an earlier release, "replaced" rests on no simulation.
      fate: reason('pod_fate', { fate: caseOf(fate === 'replaced' && !simulated ? 'not-judged' : fate) }),
    }),
  };
}

/** The answer that a screen, a command or a notification leads with. It rests on counts, which are never cut. */
export function headlineOf(impact: ImpactSummary, locale: Locale = 'en'): Headline {
  const { counts, hidden, outcomes } = impact;
  const seen = outcomes
    ? { ...outcomes.counts, moves: outcomes.counts.moves - outcomes.hidden.moves }
    : undefined;
  const figures = { ...leadFigures(impact, counts, seen), hidden: hidden.evictions };
  return leadOf(figures, locale, (clause) => renderReason(clause, locale));
}

function hiddenHarm(impact: ImpactSummary, locale: Locale): Reason | null {
  const { hidden, outcomes } = impact;
  const clauses = clausesOf(leadFigures(impact, hidden, outcomes?.hidden));
  if (hidden.evictions > 0) clauses.push(reason('lead_deleted', { count: hidden.evictions }));
  const texts = clauses.map((clause) => renderReason(clause, locale));
  return texts.length > 0 ? reason('story_hidden', { clauses: joinClauses(texts, locale) }) : null;
}

function placesOf(destinations: Impact['workloads'][number]['destinations'], locale: Locale): string {
  const places = destinations
    .slice(0, poolsNamed)
    .map(({ pool, pods }) => `${poolName(pool, locale)} ×${pods.toLocaleString(locale)}`)
    .join(', ');
  const more = destinations.length - poolsNamed;
  return more > 0 ? renderReason(reason('story_more_pools', { places, more }), locale) : places;
}

/** Whether all that is unknown is where some replacements go, so that the deletions and their budgets are exact. */
export function knowsDeletions({ complete, unknown }: Impact): boolean {
  return (
    complete || (unknown.length > 0 && unknown.every(({ reason: why }) => why.code === 'impact_not_judged'))
  );
}

/** One for each workload that loses pods and each DaemonSet that loses nodes, worst first. */
function storiesOf(impact: Impact, locale: Locale): Story[] {
  const podsOf = groupBy(impact.evictions, ({ cluster, namespace, workload }) =>
    workloadKey({ ...workload, cluster, namespace }),
  );
  const [pendingOf, unjudgedOf] = [
    groupBy(impact.pending, workloadKey),
    groupBy(impact.notJudged, workloadKey),
  ];
  const outcomes = new Map(impact.workloads.map((outcome) => [workloadKey(outcome), outcome]));
  const looping = new Set(impact.loops.map(workloadKey));
  const nodeLosses = new Map(impact.daemonSets.map((loss) => [workloadKey(loss), loss]));
  // A preview of an earlier release has workloads that were not judged, and no outcomes.
  const subjects = groupBy<InCluster, string>(
    [...impact.workloads, ...impact.notJudged, ...leaversOfOldPreview(impact), ...impact.daemonSets],
    workloadKey,
  );
  return [...subjects].map(([key, [{ cluster, kind, namespace, name }]]) => {
    const [outcome, pending, unjudged] = [
      outcomes.get(key),
      pendingOf.get(key)?.[0],
      unjudgedOf.get(key)?.[0],
    ];
    const pods = podsOf.get(key) ?? [];
    const harm = (outcome?.harm ?? (unjudged ? 'unsure' : 'leaves')) as WorkloadHarm;
    const evicted = outcome?.evicted ?? pods.length;
    const loss = nodeLosses.get(key);
    const places = unjudged ? '' : placesOf(outcome?.destinations ?? [], locale);
    const { pendingAtLeast: least = 0, pendingAtMost: most = 0, readyBefore = 0 } = outcome ?? {};
    const held =
      outcome?.readyDuring === readyBefore &&
      pods.length > 0 &&
      pods.every(({ cause }) => cause === 'drain') &&
      impact.waitsOn.some(
        (budget) => budget.stuck && budget.cluster === cluster && budget.namespace === namespace,
      );
    const events = [
      held && reason('story_held'),
      outcome?.evicted === 0 && reason('story_rollout'),
      harm === 'briefly-down' && reason('story_brief', { count: readyBefore }),
      ...(outcome?.harm === 'over-budget' ? outcome.breaks : []).map((budget) =>
        reason('story_budget', { budget }),
      ),
      pending?.certain === true && reason('story_pending', { count: pending.pods }),
      pending?.certain === false &&
        reason('story_may_be_pending', { least, most, range: least < most ? 'yes' : 'no' }),
      ...eventsAmong(pods),
      looping.has(key) && reason('story_loop'),
      unjudged !== undefined && reason('story_not_judged', { count: unjudged.pods }),
      loss !== undefined &&
        reason('story_daemon_set', { now: loss.now, later: loss.atNextRollout, left: loss.nodesAfter }),
    ];
    const counts = outcome ? [outcome.readyBefore, outcome.readyDuring, outcome.readyAfter] : [];
    const mayRecover = outcome && (pending?.certain === false || unjudged);
    const ready = counts.filter((count, index) => count !== counts[index - 1]).map(String);
    return {
      key,
      cluster,
      kind,
      namespace,
      name,
      harm,
      tone: tones[harm],
      label: reason('story_harm', { harm: harm === 'leaves' && evicted === 0 ? 'stays' : caseOf(harm) }),
      ready: mayRecover ? [...ready, '?'] : ready,
      events: events.filter((event) => event !== false),
      causes: [...(pending?.reasons ?? []), ...(unjudged?.reasons ?? [])],
      certain: pending?.certain ?? null,
      destinations: places ? reason('story_destinations', { places }) : null,
      evicted,
      pods,
    };
  });
}

function eventsAmong(pods: readonly Eviction[]): Reason[] {
  const codes = [
    ...pods.flatMap(({ fate }) => eventOfFate.get(fate) ?? []),
    ...pods.flatMap(({ cause }) => (cause === 'running-timer' ? 'story_running_timer' : [])),
  ];
  return [...groupBy(codes, (code) => code)].map(([code, all]) => reason(code, { count: all.length }));
}
