import type { ClusterRecord, RecordKind } from '@taintdeck/scheduling';
import pLimit from 'p-limit';
import type { Listing } from '../listing/list';
import type { WatchListener } from './listener';

/** The latest event of each object since a list was begun, by UID. */
type Overtaking = Map<string, { readonly type: 'put' | 'delete'; readonly record: ClusterRecord }>;

export interface Comparison {
  /** Whether the list holds anything that the listener has not been given. */
  differs(listing: Listing): boolean;
  /** Gives the listener the list, brought up to date with the events that overtook it. */
  deliver(listing: Listing, evenIfEqual: boolean): Promise<void>;
  /** Another list has replaced the state that this one was to be compared with. */
  readonly outdated: boolean;
  end(): void;
}

/** Versions of one kind in one cluster are increasing integers. Any other form is only ever equal. */
export function isAtLeast(version: string, other: string): boolean {
  return version === other || Number(version) >= Number(other);
}

/** What the listener has been given of one kind. Nothing counts as given until the listener has returned. */
export class WatchPosition {
  /** Where the next watch starts. Null when the kind must be listed first. */
  cursor: string | null = null;

  private versions = new Map<string, string>();
  /** The version of the last list that was ahead of the watch. Events up to it are already included. */
  private floor: string | null = null;
  private lists = 0;
  private readonly comparisons = new Set<Overtaking>();
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly kind: RecordKind,
    private readonly listener: WatchListener,
  ) {}

  get size(): number {
    return this.versions.size;
  }

  hasReached(version: string): boolean {
    return this.cursor !== null && isAtLeast(this.cursor, version);
  }

  forget(): void {
    this.cursor = null;
    this.lists++;
  }

  advance(version: string): void {
    if (this.cursor !== null && !isAtLeast(this.cursor, version)) this.cursor = version;
  }

  replace({ records, version }: Listing): Promise<void> {
    return this.inTurn(async () => {
      this.forget();
      await this.giveList(records, true);
      this.cursor = this.floor = version;
    });
  }

  apply(type: 'put' | 'delete', record: ClusterRecord): Promise<void> {
    return this.inTurn(async () => {
      if (this.floor !== null && isAtLeast(this.floor, record.resourceVersion)) return;
      await this.listener.onEvent(this.kind, type, record);
      if (type === 'put') this.versions.set(record.uid, record.resourceVersion);
      else this.versions.delete(record.uid);
      for (const overtaking of this.comparisons) overtaking.set(record.uid, { type, record });
      this.advance(record.resourceVersion);
    });
  }

  /** Call this before requesting a list that is taken while the watch goes on. */
  beginComparison(): Comparison {
    const overtaking: Overtaking = new Map();
    const lists = this.lists;
    const isOutdated = (): boolean => lists !== this.lists;
    this.comparisons.add(overtaking);
    return {
      get outdated() {
        return isOutdated();
      },
      differs: (listing) => this.differsFrom(updated(listing, overtaking)),
      deliver: (listing, evenIfEqual) =>
        this.inTurn(async () => {
          if (isOutdated()) return;
          const records = updated(listing, overtaking);
          const differs = this.differsFrom(records);
          if (differs || evenIfEqual) await this.giveList(records, false);
          if (!differs) return;
          this.comparisons.delete(overtaking);
          // The others' lists may be older than what the listener now has.
          this.lists++;
          this.floor = listing.version;
          this.advance(listing.version);
        }),
      end: () => this.comparisons.delete(overtaking),
    };
  }

  private async giveList(records: ClusterRecord[], missedEvents: boolean): Promise<void> {
    await this.listener.onList(this.kind, records, missedEvents);
    this.versions = new Map(records.map(({ uid, resourceVersion }) => [uid, resourceVersion]));
  }

  private differsFrom(records: readonly ClusterRecord[]): boolean {
    return (
      records.length !== this.versions.size ||
      records.some(({ uid, resourceVersion }) => this.versions.get(uid) !== resourceVersion)
    );
  }
}

function updated({ records, version }: Listing, overtaking: Overtaking): ClusterRecord[] {
  const newer = new Map(
    [...overtaking].filter(([, { record }]) => !isAtLeast(version, record.resourceVersion)),
  );
  const puts = [...newer.values()].flatMap(({ type, record }) => (type === 'put' ? [record] : []));
  return [...records.filter(({ uid }) => !newer.has(uid)), ...puts];
}
