import { reason, type Reason } from '@taintdeck/scheduling';

type Figures = Reason['params'];

export interface Headline {
  /** `good` only when everything was judged, and nothing is harmed or in doubt. */
  readonly tone: 'bad' | 'warn' | 'good';
  readonly text: string;
  /** Further sentences, or nothing. */
  readonly more: string;
}

const clausesInLead = 3;

/** All that the lead rests on, flat, so that a notification can store it. Notifications publish these names. */
export function leadFigures(
  { complete, drainStuck }: { readonly complete: boolean; readonly drainStuck: boolean },
  counts: Readonly<Record<string, number | null>>,
  outcomes: Readonly<Record<string, number>> | undefined,
): Figures {
  const simulated = counts.pending !== null;
  return {
    ...Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, count ?? 0])),
    ...outcomes,
    judged: complete && simulated ? 'all' : 'part',
    ...(drainStuck && { stuck: 'yes' }),
    ...(!simulated && { simulated: 'no' }),
  };
}

/** Worst first. */
export function clausesOf(figures: Figures): Reason[] {
  const count = (name: string): number => Number(figures[name] ?? 0);
  const [outages, brief, degraded] = [count('outages'), count('brief'), count('degraded')];
  return [
    reason('lead_down', { count: outages, brief, lasting: outages - brief }),
    reason('lead_degraded', { count: degraded, first: outages === 0 ? 'yes' : 'no' }),
    reason('lead_unsure', { count: count('unsure'), first: outages + degraded === 0 ? 'yes' : 'no' }),
    reason('lead_pending', { count: count('pending'), certain: figures.uncertain === 0 ? 'yes' : 'no' }),
    reason('lead_never_return', { count: count('neverReturn') }),
    reason('lead_budgets', { count: count('budgets') }),
    reason('lead_stranded', { count: count('stranded') }),
  ].filter(({ params }) => params.count !== 0);
}

export function joinClauses(clauses: readonly string[], locale: string): string {
  return locale === 'zh' ? clauses.join('，') : new Intl.ListFormat(locale).format(clauses);
}

/** `hidden` among the figures is the number of evictions that the reader is not shown. */
export function leadOf(figures: Figures, locale: string, render: (reason: Reason) => string): Headline {
  const say = (code: string, params = {}): string => render(reason(code, params));
  const [evictions, moves] = [Number(figures.evictions ?? 0), Number(figures.moves ?? 0)];
  const [judged, stuck] = [figures.judged !== 'part', figures.stuck === 'yes'];
  const simulated = figures.simulated !== 'no';
  const clauses = clausesOf(figures);
  const allTold = judged && 'moves' in figures && !figures.hidden;
  if (evictions > 0 && (!simulated || (!allTold && clauses.length === 0)))
    clauses.unshift(reason('lead_deleted', { count: evictions }));
  const risky = Number(figures.risks ?? 0) > 0;
  if (clauses.length === 0 && evictions + moves === 0 && !stuck && !(risky && judged))
    return { tone: judged ? 'good' : 'warn', text: say(judged ? 'lead_harmless' : 'lead_unknown'), more: '' };

  const sentence = (some: readonly Reason[]): string | false =>
    some.length > 0 && say('lead_sentence', { clauses: joinClauses(some.map(render), locale) });
  const [text = '', ...more] = [
    stuck && say('lead_stuck'),
    sentence(clauses.slice(0, clausesInLead)) || (!stuck && say('lead_no_outage')),
    sentence(clauses.slice(clausesInLead)),
    risky && clauses.length === 0 && say('lead_risks'),
    moves > 0 && !stuck && say('lead_moves', { count: moves }),
    !judged && say(simulated ? 'lead_incomplete' : 'lead_not_simulated'),
  ].filter((each) => each !== false);
  const harmful = stuck || clauses.some(({ code }) => code !== 'lead_unsure' && code !== 'lead_deleted');
  const inDoubt = clauses.length > 0 || !judged || risky;
  return {
    tone: harmful ? 'bad' : inDoubt ? 'warn' : 'good',
    text,
    more: more.join(locale === 'zh' ? '' : ' '),
  };
}
