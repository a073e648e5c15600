import { listPools, maxPageSize, type Draft, type OutputOf } from '@taintdeck/contract';
import { useScope } from '../navigation/use-scope';
import { usePages, type Pages, type ReadOptions } from './use-operation';

export type NodeFilter = Draft<typeof listPools.params>;

export const nodeTopics = ['nodes', 'clusters'];

/** Every pool in the header's clusters, at the header's instant. */
export function usePools(
  filter: NodeFilter = {},
  reading: ReadOptions = {},
): Pages<OutputOf<typeof listPools>> {
  const { clusters, at } = useScope();
  return usePages(
    listPools,
    { ...filter, clusters, at, limit: maxPageSize },
    { topics: nodeTopics, all: true, keepPrevious: true, ...reading },
  );
}
