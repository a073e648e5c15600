import type { VirtualItem } from '@tanstack/react-virtual';
import { memo, type ReactNode } from 'react';
import classes from './matrix-grid.module.css';
import { isBody, type CellPosition } from './move-cursor';

export interface MatrixContent {
  readonly corner: ReactNode;
  readonly columnHeader: (column: number) => ReactNode;
  readonly rowHeader: (row: number) => ReactNode;
  readonly cell: (row: number, column: number) => ReactNode;
  readonly rowLook?: (row: number) => 'group' | 'selected' | undefined;
  /** The cell that the panel explains. While there is one, it follows the arrow keys. */
  readonly selected?: CellPosition | null;
  /** A click or Enter on a cell that is no header; null for Escape or closing the panel. */
  readonly onSelect?: (cell: CellPosition | null) => void;
}

interface MatrixRowProps {
  readonly gridId: string;
  readonly content: MatrixContent;
  /** -1 for the column headers. */
  readonly row: number;
  readonly top: number;
  readonly height: number;
  readonly headerWidth: number;
  readonly columns: readonly VirtualItem[];
  /** Null while the cursor is in another row. */
  readonly cursorColumn: number | null;
  readonly onCursor: (cell: CellPosition) => void;
}

export const cellId = (gridId: string, { row, column }: CellPosition): string => `${gridId}${row}_${column}`;

/** No property changes while the grid scrolls up or down, so a frame renders only the rows that enter. */
export const MatrixRow = memo(function MatrixRow(props: MatrixRowProps): ReactNode {
  const { gridId, content, row, top, height, headerWidth, columns, cursorColumn, onCursor } = props;
  const { selected, onSelect } = content;
  const isHeader = row < 0;

  const cellAt = (column: number, width: number, gap: number, inside: ReactNode): ReactNode => {
    const position = { row, column };
    const bodyRole = column < 0 ? 'rowheader' : 'gridcell';
    return (
      <div
        key={column}
        id={cellId(gridId, position)}
        role={isHeader ? 'columnheader' : bodyRole}
        aria-colindex={column + 2}
        aria-selected={(selected?.row === row && selected.column === column) || undefined}
        data-cursor={cursorColumn === column || undefined}
        data-selectable={(onSelect && isBody(position)) || undefined}
        className={column < 0 ? classes.pinned : classes.cell}
        style={{ width, marginLeft: gap || undefined }}
        onClick={() => {
          onCursor(position);
          if (isBody(position)) onSelect?.(position);
        }}
      >
        {inside}
      </div>
    );
  };

  return (
    <div
      role="row"
      aria-rowindex={row + 2}
      data-look={isHeader ? undefined : content.rowLook?.(row)}
      className={isHeader ? classes.header : classes.row}
      style={{ top, height }}
    >
      {cellAt(-1, headerWidth, 0, isHeader ? content.corner : content.rowHeader(row))}
      {columns.map(({ index, start, size }, place) =>
        cellAt(
          index,
          size,
          start - (columns[place - 1]?.end ?? headerWidth),
          isHeader ? content.columnHeader(index) : content.cell(row, index),
        ),
      )}
    </div>
  );
});
