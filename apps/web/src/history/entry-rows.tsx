import type { ChangeFilter, HistoryEntry } from '@taintdeck/contract';
import type { ReactNode } from 'react';
import { ChangeRow, type RowOptions } from './change-row';
import classes from './change-row.module.css';
import { FoldedRow } from './folded-row';

interface EntryRowsProps extends RowOptions {
  readonly entries: readonly HistoryEntry[];
  /** The one that gave the entries. */
  readonly filter: ChangeFilter;
}

export function EntryRows({ entries, filter, clock }: EntryRowsProps): ReactNode {
  return (
    <ul className={classes.list}>
      {entries.map((entry) =>
        entry.fold === null ? (
          <ChangeRow key={entry.change.id} change={entry.change} clock={clock} />
        ) : (
          <FoldedRow key={foldKeyOf(entry)} entry={entry} filter={filter} clock={clock} />
        ),
      )}
    </ul>
  );
}

/** By its beginning, so that an open fold stays open while it grows. */
function foldKeyOf({ change: { planId, cluster, subject }, foldId, firstAt }: HistoryEntry): string {
  // The id of a fold ends with its oldest change.
  return planId ?? foldId?.split('.').at(-1) ?? `${cluster} ${subject.name} ${firstAt}`;
}
