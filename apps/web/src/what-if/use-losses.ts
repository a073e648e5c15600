import { listLosses, maxPageSize, type OutputOf } from '@taintdeck/contract';
import { usePages, type Pages } from '../api/use-operation';

const namedOutages = 4;

/** By the clock, since in a busy cluster live events would keep a simulation running without a pause. */
export function useLosses(cluster: string): Pages<OutputOf<typeof listLosses>> {
  return usePages(
    listLosses,
    { cluster, listLimit: namedOutages, limit: maxPageSize },
    { all: true, everyMs: 30_000 },
  );
}
