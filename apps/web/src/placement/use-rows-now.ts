import { useQueries } from '@tanstack/react-query';
import { getMatrixNow, type MatrixRow, type MatrixRowNow } from '@taintdeck/contract';
import { subjectKey } from '@taintdeck/scheduling';
import { operationQuery } from '../api/use-operation';
import type { MatrixPage, MatrixParams } from './use-shown-rows';

const rowsAtATime = 50;
/** Pods come and go all the time, so this answer follows the clock instead of their events. */
const calmly = { topics: ['clusters'], everyMs: 15_000 };

interface RowsNow {
  /** Undefined until it has come, and where pods are unknown. */
  readonly nowOf: (row: MatrixRow | undefined) => MatrixRowNow | undefined;
  readonly error: Error | null;
}

/** Where the rows in view are allowed but cannot go now. */
export function useRowsNow(
  { at, ...params }: MatrixParams,
  head: MatrixPage,
  [first, last]: readonly [number, number],
): RowsNow {
  const size = Math.max(1, Math.min(rowsAtATime, head.items.length));
  const [from, to] = [Math.floor(first / size), Math.floor(Math.min(last, head.total - 1) / size)];
  const count = at === undefined && head.items[0]?.running !== null ? Math.max(0, to - from + 1) : 0;
  const results = useQueries({
    queries: Array.from({ length: count }, (_, index) =>
      operationQuery(getMatrixNow, { ...params, firstRow: (from + index) * size, limit: size }, calmly),
    ),
  });
  const rows = new Map(results.flatMap(({ data }) => data?.items ?? []).map((row) => [subjectKey(row), row]));
  return {
    nowOf: (row) => row && rows.get(subjectKey(row)),
    error: results.find(({ error }) => error !== null)?.error ?? null,
  };
}
