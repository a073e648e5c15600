import { CloseButton } from '@mantine/core';
import { useTranslations } from 'next-intl';
import { useEffect, useEffectEvent, useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import classes from './matrix-grid.module.css';
import { cellId, MatrixRow, type MatrixContent } from './matrix-row';
import { isBody, moveCursor, within, type CellPosition } from './move-cursor';
import { useAxis } from './use-axis';
import { useRoom } from './use-room';

export interface MatrixGridProps extends MatrixContent {
  readonly label: string;
  readonly rowCount: number;
  readonly columnCount: number;
  readonly rowHeaderWidth?: number;
  /** The least width: columns grow by up to half to fill the room. */
  readonly columnWidth?: number;
  readonly rowHeight?: number;
  readonly headerHeight?: number;
  /** Without it, the grid reaches to the bottom of the window. */
  readonly maxHeight?: number;
  readonly panel?: ReactNode;
  /** A legend or totals, below the cells. */
  readonly footer?: ReactNode;
  /** The rows in view and some around them. It moves in steps, because the caller's render redraws every row. */
  readonly onRowsShown?: (first: number, last: number) => void;
}

const controls = ':is(a, button, input):not([tabindex="-1"])';
const rowsAStep = 50;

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

  const reveal = ({ row, column }: CellPosition): void => {
    if (row >= 0) rows.scrollToIndex(row);
    if (column >= 0) columns.scrollToIndex(column);
  };
  // An opening panel narrows the columns, and their old widths would scroll too far.
  const revealSelected = useEffectEvent(
    () => selected && scroller?.clientWidth === room.width && reveal(selected),
  );
  useEffect(() => {
    const frame = requestAnimationFrame(() => void revealSelected());
    return () => cancelAnimationFrame(frame);
  }, [scroller, room.width, selected?.row, selected?.column]);

  const [shownRows, shownColumns] = [rows.getVirtualItems(), columns.getVirtualItems()];
  const { startIndex = 0, endIndex = -1 } = rows.range ?? {};
  const firstShown = Math.floor(startIndex / rowsAStep) * rowsAStep;
  const lastShown = firstShown + Math.ceil((rows.scrollRect?.height ?? 0) / rowHeight) + rowsAStep;
  const reportRange = useEffectEvent(() => props.onRowsShown?.(firstShown, lastShown));
  useEffect(() => reportRange(), [firstShown, lastShown]);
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
      activate(document.getElementById(cellId(id, cursor)), event.key);
    else return;
    event.preventDefault();
    event.currentTarget.focus({ preventScroll: true });
  };

  const rowAt = (row: number, top: number, height: number): ReactNode => (
    <MatrixRow
      key={row}
      gridId={id}
      content={props}
      row={row}
      top={top}
      height={height}
      headerWidth={headerWidth}
      columns={shownColumns}
      cursorColumn={cursor.row === row ? cursor.column : null}
      onCursor={setCursor}
    />
  );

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
          aria-activedescendant={shownRows.length > 0 ? cellId(id, cursor) : undefined}
          className={classes.scroller}
          style={{ maxHeight }}
          onKeyDown={onKeyDown}
        >
          <div
            role="rowgroup"
            className={classes.sheet}
            style={{ width, height: headerHeight + rowCount * rowHeight }}
          >
            {rowAt(-1, 0, headerHeight)}
            {shownRows.map(({ index, start }) => rowAt(index, start, rowHeight))}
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

function activate(cell: HTMLElement | null, key: string): void {
  const checkbox = key === ' ' ? cell?.parentElement?.querySelector<HTMLElement>('[type=checkbox]') : null;
  (checkbox ?? cell?.querySelector<HTMLElement>('a, button') ?? cell)?.click();
}
