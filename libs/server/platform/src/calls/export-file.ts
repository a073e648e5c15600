import { stringify } from 'csv-stringify/sync';
import type { Download } from './call';

export type ExportFormat = 'csv' | 'jsonl';

/** Each CSV column's heading, and how to get its cell. Objects and arrays are written as JSON. */
export type Columns<Row> = Readonly<Record<string, (row: Row) => unknown>>;

export interface Export<Row> {
  /** The file's name, without an extension. */
  readonly name: string;
  readonly format: ExportFormat;
  /** JSON Lines ignores them, and writes each row whole. */
  readonly columns: Columns<Row>;
  /** Read one at a time, as the client takes them. */
  readonly batches: AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>;
}

export function exportFile<Row>({ name, format, columns, batches }: Export<Row>): Download {
  return {
    filename: `${name}.${format}`,
    contentType: `${format === 'csv' ? 'text/csv' : 'application/x-ndjson'}; charset=utf-8`,
    chunks: format === 'csv' ? csvChunks(columns, batches) : jsonLines(batches),
  };
}

async function* csvChunks<Row>(
  columns: Columns<Row>,
  batches: Export<Row>['batches'],
): AsyncGenerator<string> {
  // Excel reads UTF-8 only after a byte order mark. It waits for the first batch, whose failure is then a clean error.
  let heading = `\uFEFF${csvOf([Object.keys(columns)])}`;
  for await (const rows of batches) {
    yield heading + csvOf(rows.map((row) => Object.values(columns).map((cellOf) => cellOf(row))));
    heading = '';
  }
  if (heading) yield heading;
}

function csvOf(records: unknown[][]): string {
  return stringify(records, {
    record_delimiter: 'windows',
    // A spreadsheet may split on any of these, and a new cell could then begin with a formula.
    quoted_match: /[\n\r\t;]/,
    cast: { string: asText, boolean: String, date: (date) => date.toISOString() },
  });
}

/** A leading apostrophe makes a spreadsheet show the rest as it is. */
function asText(cell: string): string {
  // The last four are the full-width forms of the signs before them.
  return /^[\t\r\n]|^\s*[=+\-@\uff1d\uff0b\uff0d\uff20]/.test(cell) ? `'${cell}` : cell;
}

async function* jsonLines<Row>(batches: Export<Row>['batches']): AsyncGenerator<string> {
  for await (const rows of batches) yield rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}
