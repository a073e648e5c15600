import { useQueries, type UseQueryOptions } from '@tanstack/react-query';
import { listNodes, maxPageSize, type Draft, type Node, type Page, type Pool } from '@taintdeck/contract';
import { api, queryClient } from '../api/client';
import { operationQuery } from '../api/use-operation';
import { nodeTopics, type NodeFilter } from '../api/use-pools';
import { poolKey } from './row-keys';
import { oddNodesShown, type Row } from './row-layout';

type NodeRow = Extract<Row, { type: 'node' }>;
type Params = Draft<typeof listNodes.params>;

const pageSize = 250;

function paramsOf({ cluster, name }: Pool, filter: NodeFilter): Params {
  return { ...filter, cluster, oddFirst: true, ...(name === null ? { pooled: false } : { pool: name }) };
}

/** A page needs the cursor of the one before, which comes from the cache unless nodes have changed since. */
function pageQuery(params: Params, page: number): UseQueryOptions<Page<Node>> {
  const { meta, staleTime, queryKey } = operationQuery(listNodes, params, { topics: nodeTopics });
  return {
    meta,
    staleTime,
    queryKey: [...queryKey, page],
    queryFn: async () => {
      const cursor =
        page === 0 ? undefined : (await queryClient.query(pageQuery(params, page - 1))).nextCursor;
      return cursor === null
        ? { items: [], nextCursor: null }
        : api.call(listNodes, { params: { ...params, cursor } });
    },
  };
}

interface ShownNodes {
  /** Undefined until its page has come. */
  readonly nodeAt: (row: Row | undefined) => Node | undefined;
  readonly error: Error | null;
}

/** Fetches, and keeps live, only the pages that these rows fall on. */
export function useShownNodes(rows: readonly Row[], filter: NodeFilter): ShownNodes {
  const pageOf = ({ index }: NodeRow): number => Math.floor(index / pageSize);
  const keyOf = (row: NodeRow): string => `${poolKey(row.pool)}*${pageOf(row)}`;
  const wanted = [...new Map(rows.filter((row) => row.type === 'node').map((row) => [keyOf(row), row]))];
  const results = useQueries({
    queries: wanted.map(([, row]) =>
      pageQuery({ ...paramsOf(row.pool, filter), limit: row.open ? pageSize : oddNodesShown }, pageOf(row)),
    ),
  });
  const pages = new Map(wanted.map(([key], index) => [key, results[index]?.data]));
  return {
    nodeAt: (row) => (row?.type === 'node' ? pages.get(keyOf(row))?.items[row.index % pageSize] : undefined),
    error: results.find(({ error }) => error !== null)?.error ?? null,
  };
}

export async function nodeNamesIn(pool: Pool, filter: NodeFilter): Promise<string[]> {
  const names: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await api.call(listNodes, {
      params: { ...paramsOf(pool, filter), limit: maxPageSize, cursor },
    });
    names.push(...page.items.map(({ name }) => name));
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return names;
}
