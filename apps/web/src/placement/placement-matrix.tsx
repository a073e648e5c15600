import { Text } from '@mantine/core';
import { subjectKey } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { ErrorNotice } from '../kit/notice';
import { MatrixGrid } from '../matrix/matrix-grid';
import { useUrlState } from '../navigation/use-url-state';
import { FitLegend, isRuledOut } from '../verdict/fit';
import { NotNow } from '../verdict/fit-now';
import { useFitMark } from '../verdict/use-fit-mark';
import { CellPanel } from './cell-panel';
import { GroupHeader, NodePager, WorkloadHeader } from './headers';
import { useLinkedRow } from './use-linked-row';
import type { MatrixView } from './use-matrix-view';
import { useRowsNow } from './use-rows-now';
import { columnKey, useShownRows, type MatrixPage, type MatrixParams } from './use-shown-rows';
import { workloadOfKey } from './workload-key';

interface PlacementMatrixProps {
  readonly view: MatrixView;
  readonly params: MatrixParams;
  readonly head: MatrixPage;
  readonly comparable: boolean;
}

export function PlacementMatrix({ view, params, head, comparable }: PlacementMatrixProps): ReactNode {
  const t = useTranslations('placement');
  const markOf = useFitMark();
  const { cluster } = params;
  const { groups, total } = head;
  const [range, setRange] = useState<readonly [number, number]>([0, 0]);
  const { rowAt, cellAt, indexOf, error } = useShownRows(params, head, range);
  const { nowOf, error: nowError } = useRowsNow(params, head, range);
  const [chosen, choose] = useUrlState({ row: '', column: '' });
  const [clicked, setClicked] = useState('');
  const linked = useLinkedRow(params, head, chosen.row === clicked ? '' : chosen.row);
  const atHand = indexOf((row) => subjectKey(row) === chosen.row);
  const selected = {
    // Rows move, so the place that was found counts only until its page has come.
    row: atHand < 0 && rowAt(linked) === undefined ? linked : atHand,
    column: groups.findIndex((group) => columnKey(group) === chosen.column),
  };
  const [workload, group] = [workloadOfKey(chosen.row), groups[selected.column]];
  const unfolded = groups.find(({ id }) => id === view.unfold);
  return (
    <>
      <ErrorNotice error={error ?? nowError} />
      {unfolded && <NodePager group={unfolded} view={view} />}
      <MatrixGrid
        label={t('matrix', { cluster })}
        rowCount={total}
        columnCount={groups.length}
        rowHeaderWidth={320}
        columnWidth={114}
        headerHeight={68}
        rowHeight={32}
        corner={
          <Text size="xs" c="dimmed" fw={500}>
            {t('workloads', { count: total })}
          </Text>
        }
        columnHeader={(index) => groups[index] && <GroupHeader group={groups[index]} view={view} />}
        rowHeader={(index) => (
          <WorkloadHeader cluster={cluster} row={rowAt(index)} now={nowOf(rowAt(index))} />
        )}
        cell={(row, index) => {
          const column = groups[index];
          const cell = column && cellAt(row, column);
          if (!cell) return null;
          // The two answers are read at different moments, and a cell that no longer allows the pod says so.
          const closed = isRuledOut(cell.fit) ? undefined : nowOf(rowAt(row))?.closed;
          const found = closed?.find(({ id, node }) => id === column.id && node === column.node);
          return markOf(cell, column, found?.obstacles);
        }}
        onRowsShown={(first, last) => setRange([first, last])}
        selected={selected.row >= 0 && group ? selected : null}
        onSelect={(position) => {
          const [row, column] = position ? [rowAt(position.row), groups[position.column]] : [];
          if (position && !row) return;
          setClicked(row ? subjectKey(row) : '');
          choose({ row: row && subjectKey(row), column: column && columnKey(column) }, { replace: true });
        }}
        panel={
          workload &&
          group && <CellPanel cluster={cluster} workload={workload} group={group} comparable={comparable} />
        }
        footer={
          <>
            <FitLegend />
            {head.items[0]?.running !== null && (
              <>
                <NotNow />
                <Text inherit ml="auto">
                  {t('numberHint')}
                </Text>
              </>
            )}
          </>
        }
      />
    </>
  );
}
