import { keepPreviousData, useInfiniteQuery, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Draft, Operation, OutputOf, Page } from '@taintdeck/contract';
import { useCallback, useEffect, useMemo } from 'react';
import { api } from './client';
import { mergePages } from './merge-pages';
import type { Interest } from './refresh';

export interface ReadOptions {
  /** The live events after which it is read again. Ignored when the parameters hold `at`. */
  readonly topics?: readonly string[];
  readonly enabled?: boolean;
  /** Keeps showing the last result while other parameters load, as for a filter. */
  readonly keepPrevious?: boolean;
  readonly everyMs?: number;
}

interface ReadSettings {
  readonly enabled: boolean;
  readonly meta: { readonly interest: Interest };
  readonly staleTime: number;
  readonly refetchInterval: number | false;
  readonly placeholderData: typeof keepPreviousData | undefined;
}

function settingsOf(params: object | undefined, options: ReadOptions): ReadSettings {
  const { topics = [], enabled = true, keepPrevious = false, everyMs = false } = options;
  const { at, cluster, clusters } = (params ?? {}) as { at?: string; cluster?: string; clusters?: string[] };
  const named = [cluster ?? [], clusters ?? []].flat();
  return {
    enabled,
    meta: { interest: { topics, past: at !== undefined, clusters: named.length > 0 ? named : null } },
    staleTime: topics.length > 0 ? 15_000 : 0,
    refetchInterval: everyMs,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  };
}

/** What `useOperation` gives to `useQuery`, for `useQueries`. */
export function operationQuery<Op extends Operation>(
  operation: Op,
  params?: Draft<Op['params']>,
  options: ReadOptions & { readonly body?: Draft<Op['body']> } = {},
): ReadSettings & {
  queryKey: unknown[];
  queryFn: (context: { signal: AbortSignal }) => Promise<OutputOf<Op>>;
} {
  return {
    ...settingsOf(params, options),
    queryKey: [operation.name, params, options.body],
    queryFn: ({ signal }) => api.call(operation, { params, body: options.body, signal }),
  };
}

export function useOperation<Op extends Operation>(
  operation: Op,
  params?: Draft<Op['params']>,
  options?: ReadOptions & { readonly body?: Draft<Op['body']> },
): UseQueryResult<OutputOf<Op>> {
  return useQuery(operationQuery(operation, params, options));
}

type ItemOf<Output> = Output extends { readonly items: readonly (infer Item)[] } ? Item : never;

export interface Pages<Output> {
  /** The first page, with the items and missing clusters of every page so far. */
  readonly data: Output | undefined;
  readonly items: readonly ItemOf<Output>[];
  readonly error: Error | null;
  readonly hasMore: boolean;
  readonly loadingMore: boolean;
  readonly loadMore: () => void;
  readonly refetch: () => unknown;
}

const noItems = [] as const;

/** A list, page by page. `all` goes on to its end by itself. */
export function usePages<Op extends Operation>(
  operation: Op,
  params?: Draft<Op['params']>,
  options: ReadOptions & { readonly all?: boolean } = {},
): Pages<OutputOf<Op>> {
  const query = useInfiniteQuery({
    ...settingsOf(params, options),
    queryKey: [operation.name, params, 'pages'],
    queryFn: async ({ signal, pageParam }) => {
      const paged = { ...params, cursor: pageParam } as Draft<Op['params']>;
      return (await api.call(operation, { params: paged, signal })) as Page<ItemOf<OutputOf<Op>>>;
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
  });
  const { error, hasNextPage, isFetching, isFetchingNextPage, fetchNextPage, refetch } = query;
  const pages = query.data?.pages;
  const merged = useMemo(() => mergePages(pages ?? []), [pages]);
  const [data, items] = [merged as OutputOf<Op> | undefined, merged?.items ?? noItems];
  const loadMore = useCallback(() => {
    if (hasNextPage) void fetchNextPage({ cancelRefetch: false });
  }, [hasNextPage, fetchNextPage]);
  const wantsMore = options.all === true && !isFetching && error === null;
  useEffect(() => {
    if (wantsMore) loadMore();
  }, [wantsMore, loadMore, pages]);
  return { data, items, error, hasMore: hasNextPage, loadingMore: isFetchingNextPage, loadMore, refetch };
}
