import { Text } from '@mantine/core';
import { taintEffects } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { useMemo, useState, type ReactNode } from 'react';
import { lookOfEffect } from '../kit/chips';
import { ErrorNotice } from '../kit/notice';
import { Status } from '../kit/status';
import { MatrixGrid } from '../matrix/matrix-grid';
import { useUrlState } from '../navigation/use-url-state';
import { NodeCell, PoolCell, TaintHeader } from './cells';
import { ClusterHeader, Corner, NodeHeader, PoolHeader } from './row-headers';
import { poolKey } from './row-keys';
import { layRows, totalOf, type Row } from './row-layout';
import { RowPanel } from './row-panel';
import type { PoolsInView } from './selection-actions';
import { columnKey, taintColumns } from './taint-columns';
import { useShownNodes } from './use-shown-nodes';

/** So few nodes are shown unfolded, as in a small cluster or after a search. */
const fewNodes = 24;
const rowsAhead = 30;

function rowKey(row: Row): string {
  if (row.type === 'cluster') return row.cluster;
  return row.type === 'pool' ? poolKey(row.pool) : `${poolKey(row.pool)}*${row.index}`;
}

export function NodeMatrix({ view, pools, wholeOf }: PoolsInView): ReactNode {
  const t = useTranslations('nodes');
  const { isOpen, selection } = view;
  const nodeCount = totalOf(pools, 'nodeCount');
  const rows = useMemo(
    () => layRows(pools, (pool) => isOpen(pool) ?? nodeCount <= fewNodes),
    [pools, isOpen, nodeCount],
  );
  const columns = useMemo(() => taintColumns(pools), [pools]);
  const [cell, setCell] = useUrlState({ row: '', column: '' });
  const selectedRow = useMemo(
    () => (cell.row === '' ? -1 : rows.findIndex((row) => rowKey(row) === cell.row)),
    [rows, cell.row],
  );
  const selectedColumn = columns.findIndex((column) => columnKey(column) === cell.column);
  const [explained, explainedTaint] = [rows[selectedRow], columns[selectedColumn]];
  const [[first, last], setRange] = useState([0, 0]);
  const near = rows.slice(Math.max(0, first - rowsAhead), last + rowsAhead);
  const { nodeAt, error } = useShownNodes(explained ? [...near, explained] : near, view.filter);

  const rowHeader = (row: Row | undefined): ReactNode => {
    if (row?.type === 'cluster') return <ClusterHeader view={view} {...row} />;
    if (row?.type === 'pool') return <PoolHeader view={view} {...row} whole={wholeOf(row.pool)} />;
    return <NodeHeader view={view} node={nodeAt(row)} />;
  };
  const cellAt = (rowIndex: number, columnIndex: number): ReactNode => {
    const [row, column] = [rows[rowIndex], columns[columnIndex]];
    if (!row || !column || row.type === 'cluster') return null;
    if (row.type === 'pool') return <PoolCell pool={row.pool} column={column} />;
    const node = nodeAt(row);
    return node && <NodeCell node={node} pool={wholeOf(row.pool)} column={column} />;
  };
  const lookOf = (row: Row | undefined): 'group' | 'selected' | undefined => {
    if (row?.type === 'cluster') return 'group';
    const node = nodeAt(row);
    const ticked =
      row?.type === 'pool' ? selection.tickOf([row.pool]) === 'all' : node && selection.hasNode(node);
    return ticked ? 'selected' : undefined;
  };

  return (
    <>
      <ErrorNotice error={error} />
      <MatrixGrid
        label={t('matrix')}
        rowCount={rows.length}
        columnCount={columns.length}
        rowHeaderWidth={350}
        columnWidth={124}
        headerHeight={62}
        rowHeight={32}
        corner={
          <Corner
            view={view}
            pools={pools}
            anyFolded={rows.some((row) => row.type === 'pool' && !row.open)}
          />
        }
        columnHeader={(index) => columns[index] && <TaintHeader taint={columns[index]} />}
        rowHeader={(index) => rowHeader(rows[index])}
        cell={cellAt}
        rowLook={(index) => lookOf(rows[index])}
        onRowsShown={(from, to) => setRange([from, to])}
        selected={explained && explainedTaint ? { row: selectedRow, column: selectedColumn } : null}
        onSelect={(position) => {
          const [row, column] = position ? [rows[position.row], columns[position.column]] : [];
          setCell({ row: row && rowKey(row), column: column && columnKey(column) }, { replace: true });
        }}
        panel={
          explained &&
          explainedTaint && (
            <RowPanel row={explained} node={nodeAt(explained)} column={explainedTaint} wholeOf={wholeOf} />
          )
        }
        footer={
          <>
            <Text inherit mr="auto">
              {t('totals', { nodes: nodeCount, pools: pools.length, taints: columns.length })}
            </Text>
            {taintEffects.map((effect) => (
              <Status key={effect} {...lookOfEffect(effect)} title={t(`effects.${effect}`)}>
                {effect}
              </Status>
            ))}
          </>
        }
      />
    </>
  );
}
