import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { getTimeline, type Timeline } from '@taintdeck/contract';
import { operationQuery } from '../../api/use-operation';
import type { HistoryView } from '../use-history-view';

/** A change shows in the list first: the two reads would share one database, and the two drawings one thread. */
const listLeadMs = 400;

export function useTimeline(
  { filter, reading }: HistoryView,
  lanes: 'pool' | 'node',
): UseQueryResult<Timeline> {
  const query = operationQuery(
    getTimeline,
    { ...filter, ...{ withGaps: undefined }, lanes },
    { ...reading, topics: ['changes', 'clusters'], everyMs: 30_000 },
  );
  return useQuery({
    ...query,
    queryFn: async ({ client, queryKey, signal }) => {
      if (client.getQueryData(queryKey)) await new Promise((resolve) => setTimeout(resolve, listLeadMs));
      return query.queryFn({ signal });
    },
  });
}
