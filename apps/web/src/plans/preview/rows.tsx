import type { ReactNode } from 'react';
import { LoadMore } from '../../kit/data-table';
import classes from '../plans.module.css';
import { useFirst } from './use-first';

interface RowsProps<Item> {
  readonly items: readonly Item[];
  readonly atFirst?: number;
  readonly children: (item: Item) => ReactNode;
}

export function Rows<Item>({ items, atFirst, children }: RowsProps<Item>): ReactNode {
  const first = useFirst(items, atFirst);
  return (
    <>
      <ul className={classes.rows}>
        {first.items.map((item, index) => (
          <li key={index}>{children(item)}</li>
        ))}
      </ul>
      <LoadMore pages={first} />
    </>
  );
}
