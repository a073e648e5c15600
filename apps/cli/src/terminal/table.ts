import stringWidth from 'string-width';
import { printable } from './printable';
import type { Line, Span } from './terminal';
import { heading } from './wording';

export type Row = readonly (string | Span)[];

const gutter = 2;
const textOf = (cell: string | Span): string => (typeof cell === 'string' ? cell : cell.text);
const widthOf = (cell: string | Span): number => stringWidth(printable(textOf(cell)));

function widthsOf(rows: readonly Row[]): number[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, widthOf(cell) + gutter)));
  }
  return widths;
}

export function table(rows: readonly Row[], indent = ''): Line[] {
  const widths = widthsOf(rows);
  return rows.map((row) => {
    const cells = row.slice(0, row.findLastIndex((cell) => textOf(cell) !== '') + 1);
    const padding = (cell: string | Span, column: number): string =>
      column === cells.length - 1 ? '' : ' '.repeat((widths[column] ?? 0) - widthOf(cell));
    return [indent, ...cells.flatMap((cell, column) => [cell, padding(cell, column)])];
  });
}

/** A table too wide for `width` goes on in blocks, each repeating the first `pinned` columns. */
export function* foldedTable(rows: readonly Row[], pinned: number, width: number): Generator<Line> {
  const widths = widthsOf(rows);
  const room = width + gutter - widths.slice(0, pinned).reduce((sum, each) => sum + each, 0);
  for (let from = pinned, to = from; from < widths.length; from = to) {
    let used = widths[to++] ?? 0;
    while (to < widths.length && (used += widths[to] ?? 0) <= room) to++;
    if (from > pinned) yield '';
    yield* table(rows.map((row) => [...row.slice(0, pinned), ...row.slice(from, to)]));
  }
}

export function headerRow(...names: string[]): Row {
  return names.map((text) => ({ text, tone: 'bold' }));
}

/** Nothing at all without rows. */
export function section(title: string, rows: readonly Row[]): Line[] {
  return rows.length === 0 ? [] : [...heading(title), ...table(rows, '  ')];
}
