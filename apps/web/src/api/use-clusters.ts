import { listClusters, maxPageSize, type Cluster, type OutputOf } from '@taintdeck/contract';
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

/** For a page of one cluster whose address names none: the first of `names` that has been read. */
export function firstWithData(names: readonly string[], clusters: readonly Cluster[]): string | undefined {
  const read = new Set(clusters.flatMap(({ name, observedAt }) => (observedAt === null ? [] : name)));
  return names.find((name) => read.has(name)) ?? names[0];
}
