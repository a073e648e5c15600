import { listClusters, maxPageSize, type OutputOf } from '@taintdeck/contract';
import { usePages, type Pages } from './use-operation';
import { useRole } from './use-session';

/** Every cluster that the reader may see, whatever the picker says. */
export function useClusters(): Pages<OutputOf<typeof listClusters>> {
  return usePages(
    listClusters,
    { limit: maxPageSize },
    { topics: ['clusters'], everyMs: 10_000, all: true, enabled: useRole('read') },
  );
}
