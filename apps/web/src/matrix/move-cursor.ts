/** The headers are row -1 and column -1. */
export interface CellPosition {
  readonly row: number;
  readonly column: number;
}

interface Bounds {
  readonly rowCount: number;
  readonly columnCount: number;
  readonly pageRows: number;
}

export const isBody = ({ row, column }: CellPosition): boolean => row >= 0 && column >= 0;

export function within({ row, column }: CellPosition, bounds: Omit<Bounds, 'pageRows'>): CellPosition {
  const clamp = (value: number, count: number): number => Math.max(-1, Math.min(value, count - 1));
  return { row: clamp(row, bounds.rowCount), column: clamp(column, bounds.columnCount) };
}

/** Where a key leads, as in a spreadsheet; null for a key that does not move. */
export function moveCursor(
  { row, column }: CellPosition,
  { key, ctrlKey, metaKey }: Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey'>,
  bounds: Bounds,
): CellPosition | null {
  const far = ctrlKey || metaKey;
  const target = new Map<string, CellPosition>([
    ['ArrowUp', { row: row - 1, column }],
    ['ArrowDown', { row: row + 1, column }],
    ['ArrowLeft', { row, column: column - 1 }],
    ['ArrowRight', { row, column: column + 1 }],
    ['PageUp', { row: Math.max(0, row - bounds.pageRows), column }],
    ['PageDown', { row: row + bounds.pageRows, column }],
    ['Home', { row: far ? 0 : row, column: -1 }],
    ['End', far ? { row: Infinity, column } : { row, column: Infinity }],
  ]).get(key);
  return target ? within(target, bounds) : null;
}
