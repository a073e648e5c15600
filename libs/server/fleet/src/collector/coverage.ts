import type { Reason, RecordKind } from '@taintdeck/scheduling';
import type { KindGaps } from '../directory/cluster-directory';

export interface Gap {
  readonly since: number;
  readonly cause: Reason;
}

/** A watch is replaced after 30 s of silence, so that is how long it can have been dead unnoticed. */
const unnoticedStallMs = 35_000;
/** Contact is made every few seconds. Much longer without any, and this process itself was held up. */
const lateContactMs = 20_000;
const replayMs = 6000;

/** Keeps track of when the cluster was really being watched, so that a change is dated no more exactly than is known. */
export class Coverage {
  private gap: Gap | null = null;
  private readonly listedDuringGap = new Set<RecordKind>();
  private readonly lastHeard = new Map<RecordKind, number>();
  private readonly lastListed = new Map<RecordKind, number>();
  private readonly replaying = new Map<RecordKind, { since: number; until: number }>();

  private readonly failingSince = new Map<RecordKind, number>();
  private readonly lost = new Map<RecordKind, { readonly since: number; listed: boolean }>();

  constructor(
    public lastContact: number | null,
    kindGaps: KindGaps = {},
  ) {
    for (const [kind, since] of Object.entries(kindGaps))
      this.lost.set(kind as RecordKind, { since, listed: false });
  }

  get kindGaps(): KindGaps {
    return Object.fromEntries([...this.lost].map(([kind, { since }]) => [kind, since]));
  }

  /** A kind is called unreadable only after several tries, and its gap begins before the first. */
  failed(kind: RecordKind, now: number): void {
    if (!this.failingSince.has(kind)) this.failingSince.set(kind, this.stallStart(kind, now));
  }

  openKindGap(kind: RecordKind, now: number): void {
    const lastRead = this.failingSince.get(kind) ?? this.stallStart(kind, now);
    const since = this.lost.get(kind)?.since ?? Math.min(lastRead, this.gap?.since ?? lastRead);
    this.lost.set(kind, { since, listed: false });
  }

  /** Returns the kind's gap, if it had one. */
  endKindGap(kind: RecordKind, now: number): Gap | null {
    const lost = this.lost.get(kind);
    if (!lost) return null;
    this.lost.delete(kind);
    this.failingSince.delete(kind);
    // Without a list, what was missed comes as events, and some may still be on their way.
    if (!lost.listed) this.replaying.set(kind, { since: lost.since, until: now + replayMs });
    return { since: lost.since, cause: { code: 'gap_kind_unreadable', params: { kind } } };
  }

  openGap(cause: Reason, since = this.lastContact): void {
    this.listedDuringGap.clear();
    if (since !== null) this.gap ??= { since, cause };
  }

  /** Returns the gap that this contact ends, if any. */
  contact(at: number): Gap | null {
    const { gap, lastContact } = this;
    this.gap = null;
    this.lastContact = Math.max(at, lastContact ?? 0);
    if (gap || lastContact === null || at - lastContact <= lateContactMs) return gap;
    return { since: lastContact, cause: { code: 'gap_no_contact', params: {} } };
  }

  /** The watch was silent until it timed out; what its successor brings first may be that old. */
  stalled(kind: RecordKind, now: number): void {
    const replay = this.replaying.get(kind);
    const since = replay && now < replay.until ? replay.since : this.stallStart(kind, now);
    this.replaying.set(kind, { since, until: now + replayMs });
  }

  /** The earliest that an event seen now can have happened; null when it has just happened. */
  earliestForEvent(kind: RecordKind, now: number): number | null {
    this.heard(kind, now);
    if (this.lost.get(kind)?.listed === false) return this.gapStartOf([kind]);
    if (this.gap) return this.listedDuringGap.has(kind) ? null : this.gap.since;
    const replay = this.replaying.get(kind);
    if (replay && now < replay.until) return replay.since;
    return this.lastContact !== null && now - this.lastContact > lateContactMs ? this.lastContact : null;
  }

  /** The same for a difference that only a list shows. `expired`: its watch could not be resumed. */
  earliestForList(kind: RecordKind, now: number, expired: boolean): number | null {
    const lost = this.lost.get(kind);
    const earliest =
      this.gapStartOf([kind]) ?? (expired ? this.stallStart(kind, now) : this.lastListed.get(kind));
    if (lost) lost.listed = true;
    this.listedDuringGap.add(kind);
    this.heard(kind, now);
    this.lastListed.set(kind, now);
    return earliest ?? null;
  }

  get gapStart(): number | null {
    return this.gap?.since ?? null;
  }

  /** The start of the oldest open gap of the cluster or of one of these kinds. */
  gapStartOf(kinds: readonly RecordKind[]): number | null {
    const starts = [this.gap, ...kinds.map((kind) => this.lost.get(kind))].flatMap((gap) => gap?.since ?? []);
    return starts.length > 0 ? Math.min(...starts) : null;
  }

  private heard(kind: RecordKind, now: number): void {
    this.lastHeard.set(kind, now);
    this.failingSince.delete(kind);
  }

  private stallStart(kind: RecordKind, now: number): number {
    return Math.max(this.lastHeard.get(kind) ?? 0, (this.lastContact ?? now) - unnoticedStallMs);
  }
}
