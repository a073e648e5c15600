import { useQuery } from '@tanstack/react-query';
import { getMatrix } from '@taintdeck/contract';
import { subjectKey } from '@taintdeck/scheduling';
import { api } from '../api/client';
import { operationQuery } from '../api/use-operation';
import type { MatrixPage, MatrixParams } from './use-shown-rows';

const rowsAtOnce = 500;

/** The place of a workload that lies beyond the first page; -1 until it is found. */
export function useLinkedRow(params: MatrixParams, head: MatrixPage, key: string): number {
  const { unfold, firstNode, ...filter } = params;
  const { data } = useQuery({
    meta: operationQuery(getMatrix, filter).meta,
    enabled: key !== '' && !head.items.some((row) => subjectKey(row) === key),
    queryKey: [getMatrix.name, filter, 'placeOf', key],
    queryFn: async ({ signal }) => {
      for (let firstRow = 0; ;) {
        const paged = { ...filter, firstRow, limit: rowsAtOnce };
        const { items, total } = await api.call(getMatrix, { params: paged, signal });
        const index = items.findIndex((row) => subjectKey(row) === key);
        if (index >= 0) return firstRow + index;
        firstRow += items.length;
        if (items.length === 0 || firstRow >= total) return -1;
      }
    },
  });
  return data !== undefined && data < head.total ? data : -1;
}
