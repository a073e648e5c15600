import { useMemo } from 'react';
import { instantIn } from './instant-in';
import { useUrlState } from './use-url-state';

/** What the header has chosen. */
export interface Scope {
  /** Undefined for all clusters, so that it can be passed to an operation as it is. */
  readonly clusters: readonly string[] | undefined;
  /** Undefined for live. */
  readonly at: string | undefined;
  readonly setClusters: (clusters: readonly string[]) => void;
  readonly setAt: (at: string | undefined) => void;
}

export function useScope(): Scope {
  const [{ cluster, at }, set] = useUrlState({ cluster: [], at: '' });
  return useMemo(
    () => ({
      clusters: cluster.length > 0 ? cluster : undefined,
      at: instantIn(at),
      setClusters: (clusters) => set({ cluster: clusters }),
      setAt: (instant) => set({ at: instant }),
    }),
    [cluster, at, set],
  );
}
