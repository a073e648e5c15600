import { usePathname } from 'next/navigation';
import { useMemo } from 'react';
import { instantIn } from './instant-in';
import { showsThePast } from './shows-the-past';
import { useUrlState } from './use-url-state';

/** What the header has chosen. */
export interface Scope {
  /** Undefined for all clusters, so that it can be passed to an operation as it is. */
  readonly clusters: readonly string[] | undefined;
  /** The instant that this page shows. Undefined for live, and on a page that has no past. */
  readonly at: string | undefined;
  /** The instant in the header. It is kept across pages that have no past. */
  readonly chosenAt: string | undefined;
  readonly setClusters: (clusters: readonly string[]) => void;
  readonly setAt: (at: string | undefined) => void;
}

export function useScope(): Scope {
  const [{ cluster, at, tab }, set] = useUrlState({ cluster: [], at: '', tab: '' });
  const applies = showsThePast(usePathname(), tab);
  return useMemo(
    () => ({
      clusters: cluster.length > 0 ? cluster : undefined,
      at: applies ? instantIn(at) : undefined,
      chosenAt: instantIn(at),
      setClusters: (clusters) => set({ cluster: clusters }),
      setAt: (instant) => set({ at: instant }),
    }),
    [cluster, at, applies, set],
  );
}
