import { Button, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { IconArrowDown, IconArrowUp } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useUrlState } from '../navigation/use-url-state';
import classes from './data-table.module.css';

export interface Column<Row> {
  readonly id: string;
  readonly header: string;
  readonly cell: (row: Row) => ReactNode;
  /** Makes it sortable. Only for a table that holds all of its rows. */
  readonly sortBy?: (row: Row) => string | number;
  readonly width?: number | string;
  readonly align?: 'right';
  /** The header is read out but not shown, as above buttons. */
  readonly unlabelled?: boolean;
  /** Left out on a phone. */
  readonly secondary?: boolean;
}

interface DataTableProps<Row> {
  readonly label: string;
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly rowKey: (row: Row) => string;
  /** The query parameter that holds the order, where a page has two tables. */
  readonly sortParam?: string;
  /**
   * Whether each row is a card on a phone, which by default it is if it has more than two cells there.
   * `paired` puts two cells on a line, without their headers.
   */
  readonly stacked?: boolean | 'paired';
  readonly pages?: LoadMoreProps['pages'];
}

export function DataTable<Row>({
  label,
  columns,
  rows,
  rowKey,
  sortParam = 'sort',
  stacked,
  pages,
}: DataTableProps<Row>): ReactNode {
  const [view, setView] = useUrlState({ [sortParam]: '' });
  const sort = view[sortParam] ?? '';
  const descending = sort.startsWith('-');
  const sorted = columns.find(({ id, sortBy }) => sortBy && id === sort.replace(/^-/, ''));
  const crowded = columns.filter(({ secondary }) => !secondary).length > 2;
  const Arrow = descending ? IconArrowDown : IconArrowUp;
  return (
    <div className={classes.frame}>
      <div className={classes.scroller} role="group" aria-label={label} tabIndex={0}>
        <table className={classes.table} data-stacked={(stacked ?? crowded) || undefined} aria-label={label}>
          <thead>
            <tr>
              {columns.map((column) => {
                const { id, header, width, align, secondary, unlabelled, sortBy } = column;
                const direction = descending ? 'descending' : 'ascending';
                return (
                  <th
                    key={id}
                    scope="col"
                    style={{ width }}
                    data-align={align}
                    data-secondary={secondary}
                    aria-sort={column === sorted ? direction : undefined}
                  >
                    {sortBy && (
                      <UnstyledButton onClick={() => setView({ [sortParam]: sort === id ? `-${id}` : id })}>
                        {header}
                        {column === sorted && <Arrow size={12} aria-hidden />}
                      </UnstyledButton>
                    )}
                    {!sortBy && (unlabelled ? <VisuallyHidden>{header}</VisuallyHidden> : header)}
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {inOrder(rows, sorted?.sortBy, descending).map((row) => (
              <tr key={rowKey(row)}>
                {columns.map(({ id, header, cell, align, secondary, unlabelled }) => (
                  <td
                    key={id}
                    data-header={unlabelled ? undefined : header}
                    data-align={align}
                    data-secondary={secondary}
                  >
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {pages && <LoadMore pages={pages} />}
    </div>
  );
}

const collator = new Intl.Collator('en', { numeric: true });

function inOrder<Row>(
  rows: readonly Row[],
  sortBy: Column<Row>['sortBy'],
  descending: boolean,
): readonly Row[] {
  if (!sortBy) return rows;
  return rows.toSorted((first, second) => {
    const [a, b] = [sortBy(first), sortBy(second)];
    const order =
      typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));
    return descending ? -order : order;
  });
}

interface LoadMoreProps {
  readonly pages: { readonly hasMore: boolean; readonly loadingMore: boolean; readonly loadMore: () => void };
}

export function LoadMore({ pages }: LoadMoreProps): ReactNode {
  const t = useTranslations('kit');
  if (!pages.hasMore) return null;
  return (
    <div className={classes.more}>
      <Button variant="subtle" loading={pages.loadingMore} onClick={pages.loadMore}>
        {t('loadMore')}
      </Button>
    </div>
  );
}
