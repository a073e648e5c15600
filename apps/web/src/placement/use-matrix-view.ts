import type { Draft, exportMatrix } from '@taintdeck/contract';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';

const noFilters = { search: '', namespace: '', kind: '', pool: '', taint: '', problems: false };
export type Filters = typeof noFilters;

export interface MatrixView {
  readonly filters: Filters;
  /** The same, as the server takes them. */
  readonly filter: Draft<typeof exportMatrix.params>;
  readonly filtered: boolean;
  readonly setFilters: (changes: Partial<Filters>) => void;
  readonly clearFilters: () => void;
  /** The id of the unfolded group, or empty. */
  readonly unfold: string;
  readonly firstNode: number;
  readonly setUnfold: (unfold: string, firstNode?: number) => void;
}

export function useMatrixView(cluster: string): MatrixView {
  const { at } = useScope();
  const [filters, setFilters] = useUrlState(noFilters);
  const [{ unfold, firstNode }, setFold] = useUrlState({ unfold: '', firstNode: 0 });
  return {
    filters,
    filter: {
      cluster,
      at,
      search: filters.search.trim() || undefined,
      namespace: filters.namespace || undefined,
      kind: filters.kind || undefined,
      pool: filters.pool || undefined,
      taint: filters.taint || undefined,
      problems: filters.problems || undefined,
    },
    filtered: Object.values(filters).some(Boolean),
    setFilters,
    clearFilters: () => setFilters(noFilters),
    unfold,
    firstNode: Math.max(0, Math.floor(firstNode)),
    setUnfold: (id, first = 0) => setFold({ unfold: id, firstNode: first }),
  };
}
