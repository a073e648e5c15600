import { draftChange, type ChangeDraft } from '@taintdeck/history';
import { changesBetween, type Facets } from '@taintdeck/planning';
import type { Subject } from '@taintdeck/scheduling';
import type { JournalEntry } from './journal';
import type { PendingWrites, Sighting } from './pending-writes';

/** When something was seen, and how much that says of when it happened. */
export interface Moment {
  readonly at: string;
  /** Set when it may have happened at any time since. */
  readonly earliestAt: string | null;
  /** A first reading: it opens versions, and records no change. */
  readonly baseline: boolean;
  /** False for files, whose resource versions prove nothing. */
  readonly watched: boolean;
}

/** What the recorders of one cluster write with. */
export interface Ledger {
  readonly pending: PendingWrites;
  append(entry: JournalEntry): void;
}

/** Gives each sighting a millisecond of its own, so that every recorded instant names one state. */
export class RecordClock {
  constructor(private last: number) {}

  next(): string {
    this.last = Math.max(Date.now(), this.last + 1);
    return new Date(this.last).toISOString();
  }
}

/** The records for an object that was known and is seen again, each with its author. */
export function changesOfKnown(
  pending: PendingWrites,
  subject: Subject,
  recorded: Facets,
  seen: Sighting & { readonly pool: string | null },
  { at, earliestAt, watched }: Moment,
): { changes: ChangeDraft[]; settledIntents: string[] } {
  const { stages, settled } = pending.explain(subject, recorded, seen);
  const changes = stages.flatMap(({ facets, author, resourceVersion }, index) =>
    changesBetween(stages[index - 1]?.facets ?? recorded, facets).map((change) =>
      draftChange(change.type, subject, {
        uid: seen.uid,
        ...author,
        ...change,
        resourceVersion: (watched && resourceVersion) || null,
        pool: seen.pool,
        fieldManager: resourceVersion === seen.resourceVersion ? seen.managerOf(change.type) : null,
        at,
        earliestAt,
      }),
    ),
  );
  return { changes, settledIntents: settled };
}
