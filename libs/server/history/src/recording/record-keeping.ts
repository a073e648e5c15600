import { changesBetween, type EditableFields } from '@taintdeck/planning';
import type { Clock } from '@taintdeck/platform';
import { type ClusterState, type NodeRecord, type Subject } from '@taintdeck/scheduling';
import { draftChange, type ChangeDraft } from '../records/change-record';
import type { VersionWrite } from '../records/versions';
import type { PendingWrites, ObservedObject } from './pending-writes';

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
export interface RecorderOutput {
  readonly pending: PendingWrites;
  append(entry: {
    readonly versions?: readonly VersionWrite[];
    readonly changes?: readonly ChangeDraft[];
    readonly resolvedIntents?: readonly string[];
  }): void;
}

export interface RecorderContext {
  readonly clock: Clock;
  readonly append: RecorderOutput['append'];
  readonly poolOf: (node: NodeRecord) => string | null;
  readonly state: () => ClusterState;
}

/** Gives each observation a millisecond of its own, so that every recorded instant names one state. */
export class RecordClock {
  constructor(
    private readonly clock: Clock,
    private last: number,
  ) {}

  next(): string {
    this.last = Math.max(this.clock.now().getTime(), this.last + 1);
    return new Date(this.last).toISOString();
  }
}

/** The records for an object that was known and is seen again, each with its author. */
export function changesOfKnown(
  pending: PendingWrites,
  subject: Subject,
  recorded: EditableFields,
  seen: ObservedObject & { readonly pool: string | null },
  { at, earliestAt, watched }: Moment,
): { changes: ChangeDraft[]; resolvedIntents: string[] } {
  const { stages, resolved } = pending.explain(subject, recorded, seen);
  const changes = stages.flatMap(({ fields, author, resourceVersion }, index) =>
    changesBetween(stages[index - 1]?.fields ?? recorded, fields).map((change) =>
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
  return { changes, resolvedIntents: resolved };
}
