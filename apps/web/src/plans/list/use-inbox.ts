import { listPlans, type OutputOf } from '@taintdeck/contract';
import { usePages, type Pages } from '../../api/use-operation';
import { useRole } from '../../api/use-session';

/** The plans that the reader could approve now, whatever the cluster picker says. */
export function useInbox(): Pages<OutputOf<typeof listPlans>> {
  return usePages(
    listPlans,
    { awaitingMyApproval: true },
    { topics: ['plans'], enabled: useRole('approve') },
  );
}
