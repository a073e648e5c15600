import { changeSources, type ChangeFilter } from '@taintdeck/contract';
import { taintEffects } from '@taintdeck/scheduling';
import type { ReadOptions } from '../api/use-operation';
import { instantIn } from '../navigation/instant-in';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';

const noFilters = {
  pool: '',
  node: '',
  kind: '',
  namespace: '',
  name: '',
  key: '',
  effect: '',
  actor: '',
  source: '',
  type: '',
  planId: '',
  /** `hidden`, or empty. */
  gaps: '',
  since: '',
  until: '',
};

export type Filters = Readonly<typeof noFilters>;

export interface HistoryView {
  /** As they are in the address. */
  readonly filters: Filters;
  readonly setFilters: (changes: Partial<Filters>) => void;
  /** False while nothing is filtered. */
  readonly clearFilters: (() => void) | false;
  /** As the API takes them, with the header's clusters and instant. */
  readonly filter: ChangeFilter;
  readonly reading: ReadOptions;
}

export function useHistoryView(): HistoryView {
  const [filters, setFilters] = useUrlState(noFilters);
  const { clusters, at } = useScope();
  const { effect, source, type, gaps, since, until, ...texts } = filters;
  return {
    filters,
    setFilters,
    clearFilters: Object.values(filters).some(Boolean) && (() => setFilters(noFilters)),
    filter: {
      ...Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, text.trim() || undefined])),
      clusters,
      effect: taintEffects.find((one) => one === effect),
      source: changeSources.find((one) => one === source),
      type: type ? [type] : undefined,
      excludeType: gaps === 'hidden' && type !== 'gap' ? ['gap'] : undefined,
      since: instantIn(since),
      until: [instantIn(until), at].sort()[0],
      withGaps: true,
    },
    reading: { topics: ['changes'], keepPrevious: true },
  };
}
