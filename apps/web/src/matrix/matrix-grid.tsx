import { CloseButton } from '@mantine/core';
import { useTranslations } from 'next-intl';
import { useEffect, useEffectEvent, useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import classes from './matrix-grid.module.css';
import { moveCursor, within, type CellPosition } from './move-cursor';
import { useAxis } from './use-axis';
import { useRoom } from './use-room';

export interface MatrixGridProps {
  readonly label: string;
  readonly rowCount: number;
  readonly columnCount: number;
  readonly corner: ReactNode;
  readonly columnHeader: (column: number) => ReactNode;
  readonly rowHeader: (row: number) => ReactNode;
  readonly cell: (row: number, column: number) => ReactNode;
  readonly rowLook?: (row: number) => 'group' | 'selected' | undefined;
  readonly rowHeaderWidth?: number;
  /** The least width: columns grow by up to half to fill the room. */
  readonly columnWidth?: number;
  readonly rowHeight?: number;
  readonly headerHeight?: number;
  /** Without it, the grid reaches to the bottom of the window. */
  readonly maxHeight?: number;
  /** The cell that the panel explains. While there is one, it follows the arrow keys. */
  readonly selected?: CellPosition | null;
  /** A click or Enter on a cell that is no header; null for Escape or closing the panel. */
  readonly onSelect?: (cell: CellPosition | null) => void;
  readonly panel?: ReactNode;
  /** A legend or totals, below the cells. */
  readonly footer?: ReactNode;
  readonly onNearEnd?: () => void;
  readonly onRowsShown?: (first: number, last: number) => void;
}

const controls = 'a, button, input';

/**
 * A virtualised table that is one stop for Tab. Arrows move; Enter follows the cell's link or
 * button, or selects the cell; Space ticks the row's checkbox.
 */
export function MatrixGrid(props: MatrixGridProps): ReactNode {
  const { label, rowCount, columnCount, selected, onSelect, panel, footer } = props;
  const { rowHeight = 34, headerHeight = 52, columnWidth: leastWidth = 140 } = props;
  const t = useTranslations('kit');
  const id = useId();
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const room = useRoom(scroller);
  const headerWidth = Math.min(props.rowHeaderWidth ?? 320, Math.round(room.width * 0.56));
  const share = Math.floor((room.width - headerWidth) / Math.max(columnCount, 1));
  const columnWidth = Math.max(leastWidth, Math.min(share, Math.round(leastWidth * 1.5)));
  const [wanted, setCursor] = useState<CellPosition>(selected ?? { row: 0, column: -1 });
  const cursor = within(wanted, props);
  const rows = useAxis({
    scroller,
    horizontal: false,
    count: rowCount,
    size: rowHeight,
    header: headerHeight,
    kept: cursor.row,
  });
  const columns = useAxis({
    scroller,
    horizontal: true,
    count: columnCount,
    size: columnWidth,
    header: headerWidth,
    kept: cursor.column,
  });
  const idOf = ({ row, column }: CellPosition): string => `${id}${row}_${column}`;

  const reveal = ({ row, column }: CellPosition): void => {
    if (row >= 0) rows.scrollToIndex(row);
    if (column >= 0) columns.scrollToIndex(column);
  };
  const revealSelected = useEffectEvent(() => selected && reveal(selected));
  useEffect(() => void revealSelected(), [scroller, room.width, selected?.row, selected?.column]);

  const [shownRows, shownColumns] = [rows.getVirtualItems(), columns.getVirtualItems()];
  const { startIndex = 0, endIndex = -1 } = rows.range ?? {};
  const reportRange = useEffectEvent(() => {
    props.onRowsShown?.(startIndex, endIndex);
    if (endIndex >= rowCount - 20) props.onNearEnd?.();
  });
  useEffect(() => reportRange(), [startIndex, endIndex, rowCount]);
  useEffect(() => {
    for (const control of scroller?.querySelectorAll<HTMLElement>(controls) ?? []) control.tabIndex = -1;
  });

  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    if (event.altKey || !event.currentTarget.contains(event.target as Node)) return;
    const pageRows = Math.max(1, endIndex - startIndex - 2);
    const moved = moveCursor(cursor, event, { rowCount, columnCount, pageRows });
    if (moved) {
      setCursor(moved);
      reveal(moved);
      if (selected && isBody(moved)) onSelect?.(moved);
    } else if (event.key === 'Escape') onSelect?.(null);
    else if (event.key === 'Enter' || event.key === ' ')
      activate(document.getElementById(idOf(cursor)), event.key);
    else return;
    event.preventDefault();
    event.currentTarget.focus({ preventScroll: true });
  };

  const cellAt = (position: CellPosition, content: ReactNode, left?: number): ReactNode => {
    const { row, column } = position;
    const bodyRole = column < 0 ? 'rowheader' : 'gridcell';
    return (
      <div
        key={column}
        id={idOf(position)}
        role={row < 0 ? 'columnheader' : bodyRole}
        aria-colindex={column + 2}
        aria-selected={(selected?.row === row && selected.column === column) || undefined}
        data-cursor={(cursor.row === row && cursor.column === column) || undefined}
        data-selectable={(onSelect && isBody(position)) || undefined}
        className={column < 0 ? classes.pinned : classes.cell}
        style={column < 0 ? { width: headerWidth } : { left, width: columnWidth }}
        onClick={() => {
          setCursor(position);
          if (isBody(position)) onSelect?.(position);
        }}
      >
        {content}
      </div>
    );
  };

  const width = headerWidth + columnCount * columnWidth;
  const maxHeight = props.maxHeight ?? `max(420px, 100dvh - ${room.top + (footer ? 60 : 22)}px)`;
  return (
    <div className={classes.frame}>
      <div className={classes.matrix}>
        <div
          ref={setScroller}
          role="grid"
          tabIndex={0}
          aria-label={label}
          aria-rowcount={rowCount + 1}
          aria-colcount={columnCount + 1}
          aria-activedescendant={shownRows.length > 0 ? idOf(cursor) : undefined}
          className={classes.scroller}
          style={{ maxHeight }}
          onKeyDown={onKeyDown}
        >
          <div
            role="rowgroup"
            className={classes.sheet}
            style={{ width, height: headerHeight + rowCount * rowHeight }}
          >
            <div role="row" aria-rowindex={1} className={classes.header} style={{ height: headerHeight }}>
              {cellAt({ row: -1, column: -1 }, props.corner)}
              {shownColumns.map(({ index, start }) =>
                cellAt({ row: -1, column: index }, props.columnHeader(index), start),
              )}
            </div>
            {shownRows.map(({ index: row, start: top }) => (
              <div
                key={row}
                role="row"
                aria-rowindex={row + 2}
                data-look={props.rowLook?.(row)}
                className={classes.row}
                style={{ top, height: rowHeight }}
              >
                {cellAt({ row, column: -1 }, props.rowHeader(row))}
                {shownColumns.map(({ index: column, start }) =>
                  cellAt({ row, column }, props.cell(row, column), start),
                )}
              </div>
            ))}
          </div>
        </div>
        {footer && <div className={classes.footer}>{footer}</div>}
      </div>
      {panel && (
        <section className={classes.panel} aria-label={t('details')} style={{ maxHeight }} tabIndex={0}>
          <CloseButton
            className={classes.close}
            aria-label={t('closePanel')}
            onClick={() => {
              onSelect?.(null);
              scroller?.focus();
            }}
          />
          {panel}
        </section>
      )}
    </div>
  );
}

function isBody({ row, column }: CellPosition): boolean {
  return row >= 0 && column >= 0;
}

function activate(cell: HTMLElement | null, key: string): void {
  const checkbox = key === ' ' ? cell?.parentElement?.querySelector<HTMLElement>('[type=checkbox]') : null;
  (checkbox ?? cell?.querySelector<HTMLElement>('a, button') ?? cell)?.click();
}
