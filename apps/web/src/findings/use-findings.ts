import { countFindings, type OutputOf } from '@taintdeck/contract';
import type { UseQueryResult } from '@tanstack/react-query';
import { isWithdrawn } from '../api/client';
import { useOperation, type ReadOptions } from '../api/use-operation';
import { useRole } from '../api/use-session';
import { useScope } from '../navigation/use-scope';

/** The end of a mute raises no event. */
export const liveFindings: ReadOptions = { topics: ['findings', 'clusters'], everyMs: 60_000 };

/** For the clusters that the header has chosen. */
export function useFindingCounts(): UseQueryResult<OutputOf<typeof countFindings>> {
  const { clusters } = useScope();
  return useOperation(countFindings, { clusters }, { ...liveFindings, enabled: useRole('read') });
}

/** The rules that have open errors or warnings, worst first. */
export function usePressingFindings(): OutputOf<typeof countFindings>['rules'] {
  const { at } = useScope();
  const { data, error } = useFindingCounts();
  // After a failed read, `data` is the last answer, which may be of a cluster that is gone.
  if (!data || isWithdrawn(error) || at !== undefined) return [];
  return data.rules.filter(({ severity, open }) => severity !== 'info' && open > 0);
}
