import type { ClusterImpact } from '@taintdeck/scheduling';

/**
 * The impact without the evictions whose timers are running already. They come whether or not the plan is applied,
 * so they are shown, and hold nothing back.
 */
export function causedHarm(impact: ClusterImpact): ClusterImpact {
  const evictions = impact.evictions.filter(({ cause }) => cause !== 'running-timer');
  if (evictions.length === impact.evictions.length) return impact;
  const groups = new Set(evictions.map(({ group }) => group));
  const namespaces = new Set(evictions.map(({ namespace }) => namespace));
  const notJudged = impact.notJudged.filter(({ namespace }) => namespaces.has(namespace));
  const unknown = impact.unknown.filter(({ code }) => code !== 'impact_not_judged' || notJudged.length > 0);
  return {
    ...impact,
    complete: unknown.length === 0,
    unknown,
    evictions,
    notJudged,
    pending: impact.pending.filter(({ group }) => groups.has(group)),
    outages: impact.outages.filter(({ group }) => groups.has(group)),
    budgets: impact.budgets.filter(({ namespace }) => namespaces.has(namespace)),
  };
}
