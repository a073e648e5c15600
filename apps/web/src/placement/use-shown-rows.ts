import { useQueries } from '@tanstack/react-query';
import {
  getMatrix,
  type Draft,
  type MatrixCell,
  type MatrixRow,
  type NodeGroup,
  type OutputOf,
} from '@taintdeck/contract';
import { operationQuery } from '../api/use-operation';
import { verdictTopics } from '../verdict/topics';

export type MatrixPage = OutputOf<typeof getMatrix>;
export type MatrixParams = Draft<typeof getMatrix.params>;

const rowsBehind = 15;

export const columnKey = ({ id, node }: NodeGroup): string => (node === null ? id : `${id}/${node}`);

interface ShownRows {
  /** Undefined until its page has come. */
  readonly rowAt: (row: number) => MatrixRow | undefined;
  readonly cellAt: (row: number, column: NodeGroup) => MatrixCell | undefined;
  /** Among the pages at hand; -1 otherwise. */
  readonly indexOf: (isIt: (row: MatrixRow) => boolean) => number;
  readonly error: Error | null;
}

/** Fetches, and keeps live, only the pages that the rows in view fall on. The first page gives the columns. */
export function useShownRows(
  params: MatrixParams,
  head: MatrixPage,
  [first, last]: readonly [number, number],
): ShownRows {
  // The server shortens its pages where there are very many columns.
  const size = Math.max(1, head.items.length);
  const from = Math.max(1, Math.floor((first - rowsBehind) / size));
  const to = Math.floor(Math.min(last, head.total - 1) / size);
  const numbers = Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);
  const results = useQueries({
    queries: numbers.map((page) =>
      operationQuery(getMatrix, { ...params, firstRow: page * size, limit: size }, { topics: verdictTopics }),
    ),
  });
  const pages = new Map([[0, head], ...numbers.map((page, index) => [page, results[index]?.data] as const)]);
  const pageOf = (row: number): MatrixPage | undefined => pages.get(Math.floor(row / size));
  const rowAt = (row: number): MatrixRow | undefined => pageOf(row)?.items[row % size];
  return {
    rowAt,
    // Pages are read at different moments, so a column is found by what it is, not by its place.
    cellAt: (row, { id, node }) =>
      rowAt(row)?.cells[
        pageOf(row)?.groups.findIndex((group) => group.id === id && group.node === node) ?? -1
      ],
    indexOf: (isIt) => {
      for (const [number, page] of pages) {
        const index = page?.items.findIndex(isIt) ?? -1;
        if (index >= 0) return number * size + index;
      }
      return -1;
    },
    error: results.find(({ error }) => error !== null)?.error ?? null,
  };
}
