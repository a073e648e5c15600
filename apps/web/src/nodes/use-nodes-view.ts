import type { Pool } from '@taintdeck/contract';
import { useMemo } from 'react';
import type { NodeFilter } from '../api/use-pools';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';
import { partsOfKey, poolKey } from './row-keys';
import { Selection } from './selection';

const noFilters = { search: '', selector: '', pool: '', key: '', effect: '', tainted: '' };
export type Filters = typeof noFilters;

export interface NodesView {
  readonly filters: Filters;
  /** What the server applies. The pool is picked here, from its answer. */
  readonly filter: NodeFilter;
  readonly filtered: boolean;
  readonly setFilters: (changes: Partial<Filters>) => void;
  readonly clearFilters: () => void;
  readonly selection: Selection;
  readonly select: (keys: readonly string[]) => void;
  /** Undefined when the reader has not said. */
  readonly isOpen: (pool: Pool) => boolean | undefined;
  readonly setOpen: (pool: Pool, open: boolean) => void;
  readonly setAllOpen: (open: boolean) => void;
}

export function useNodesView(): NodesView {
  const { clusters, at } = useScope();
  const [filters, setFilters] = useUrlState(noFilters);
  const [{ pick }, setPick] = useUrlState({ pick: [] });
  const [folds, setFolds] = useUrlState({ pools: '', open: [], shut: [] });
  const selection = useMemo(
    () => new Selection(pick.filter((key) => clusters?.includes(partsOfKey(key).cluster) ?? true)),
    [pick, clusters],
  );
  const isOpen = useMemo(() => {
    const [open, shut] = [new Set(folds.open), new Set(folds.shut)];
    return (pool: Pool): boolean | undefined => {
      if (open.has(poolKey(pool)) || shut.has(poolKey(pool))) return open.has(poolKey(pool));
      return folds.pools === '' ? undefined : folds.pools === 'open';
    };
  }, [folds]);
  const select = (keys: readonly string[]): void => setPick({ pick: keys }, { replace: true });
  const changeFilters = (changes: Partial<Filters>): void => {
    setFilters(changes);
    select(selection.singleNodes());
  };
  return {
    filters,
    filter: {
      at,
      search: filters.search.trim() || undefined,
      selector: filters.selector.trim() || undefined,
      key: filters.key || undefined,
      effect: filters.effect || undefined,
      tainted: filters.tainted === '' ? undefined : filters.tainted !== 'false',
    },
    filtered: Object.values(filters).some((value) => value !== ''),
    setFilters: changeFilters,
    clearFilters: () => changeFilters(noFilters),
    selection,
    select,
    isOpen,
    setOpen: (pool, open) => {
      const placed = (keys: readonly string[], within: boolean): string[] => [
        ...keys.filter((key) => key !== poolKey(pool)),
        ...(within ? [poolKey(pool)] : []),
      ];
      setFolds({ open: placed(folds.open, open), shut: placed(folds.shut, !open) }, { replace: true });
    },
    setAllOpen: (open) => setFolds({ pools: open ? 'open' : 'shut', open: [], shut: [] }, { replace: true }),
  };
}
