import {
  draftChange,
  EvictionTracker,
  taintdeckItself,
  type Certainty,
  type ChangeDraft,
  type Recorder,
} from '@taintdeck/history';
import { unreadHealth, type WatchHealth, type WatchListener } from '@taintdeck/kube';
import { inSlices, type Clock } from '@taintdeck/platform';
import {
  recordKinds,
  subjectOf,
  supportingKinds,
  type ClusterRecord,
  type NodeRecord,
  type RecordKind,
} from '@taintdeck/scheduling';
import type { ClusterEntry, KindGaps } from '../directory/cluster-directory';
import { Coverage, type Gap } from './coverage';
import type { Journal } from '../storage/journal';
import type { Mirror } from '../storage/mirror';

/** Past this many unwritten entries the watch is held back, so that a database outage costs bounded memory. */
const backlogLimit = 20_000;

const withoutHistory: readonly RecordKind[] = ['Pod', 'PodDisruptionBudget', ...supportingKinds];

export function clusterChange(
  type: string,
  name: string,
  fields: Pick<ChangeDraft, 'at'> & Partial<ChangeDraft>,
): ChangeDraft {
  return draftChange(type, { kind: 'Cluster', namespace: null, name }, { ...taintdeckItself, ...fields });
}

/** Takes what the watcher delivers into the mirror and the record. */
export class Observer implements Omit<WatchListener, 'onReconnect'> {
  /** Stored with the cluster, so that a kind's gap outlasts a restart. */
  health: WatchHealth & { readonly kindGaps: KindGaps };
  liveSince: number | null = null;
  readonly coverage: Coverage;
  private readonly evictions: EvictionTracker;
  private readonly neverRead: Set<RecordKind>;
  private baselineAt: string | null;
  /** Until every kind is in, a ReplicaSet can look like a workload of its own. */
  private workloadsFollowed = false;
  private lastNodeVersion: string | undefined;
  private nodesListed = false;
  /** Since the last round, a list has stood in for events of pods. */
  private podEventsMissed = false;

  constructor(
    private readonly cluster: ClusterEntry,
    private readonly mirror: Mirror,
    private readonly recorder: Recorder,
    private readonly journal: Journal,
    private readonly clock: Clock,
    private readonly changed: (urgent?: boolean) => void,
  ) {
    this.evictions = new EvictionTracker((name) => recorder.nodes.versionOf(name));
    this.neverRead = new Set(cluster.health.unknownKinds);
    this.baselineAt = cluster.baselineAt?.toISOString() ?? null;
    const lastContact = cluster.observedAt ?? cluster.baselineAt;
    this.coverage = new Coverage(
      // Release 0.1.0 took this from a replica's own clock, which may have been fast.
      lastContact && Math.min(lastContact.getTime(), this.now()),
      cluster.health.kindGaps,
    );
    this.health = { ...unreadHealth, kindGaps: this.coverage.kindGaps };
    this.coverage.openGap(cluster.health.error ?? { code: 'gap_not_running', params: {} });
    this.markUnknown();
    mirror.count();
  }

  async onList(kind: RecordKind, records: ClusterRecord[], missedEvents: boolean): Promise<void> {
    const wasLost = kind in this.coverage.kindGaps;
    const expired = missedEvents && this.workloadsFollowed && !this.health.polling.includes(kind);
    const earliest = this.coverage.earliestForList(kind, this.now(), expired);
    if (expired && !wasLost && !withoutHistory.includes(kind))
      this.coverage.openGap({ code: 'gap_watch_expired', params: {} }, earliest);
    const firstReading =
      !wasLost && this.neverRead.has(kind) && [...this.mirror.store.records(kind)].length === 0;
    const certainty = certaintyOf(earliest, firstReading);
    const followed = kind === 'Pod' && this.workloadsFollowed && !this.unknownKinds().includes(kind);
    const before = followed && this.mirror.store.state();
    await inSlices(this.mirror.replaceKindSteps(kind, records, () => this.recordWorkloads(certainty)));
    if (before) this.evictions.noteDeparturesBetween(before, this.mirror.store.state(), this.now());
    if (kind === 'Pod') {
      this.recorder.landings.seePodList();
      this.podEventsMissed ||= missedEvents && this.workloadsFollowed;
    }
    this.neverRead.delete(kind);
    this.health = { ...this.health, unreadable: this.health.unreadable.filter((gap) => gap.kind !== kind) };
    this.markUnknown();
    if (kind === 'Node') this.recordNodeList(records as NodeRecord[], earliest);
    if (kind === 'RuntimeClass') this.recordRuntimeClasses(firstReading);
    await this.delivered();
  }

  onEvent(kind: RecordKind, type: 'put' | 'delete', record: ClusterRecord): Promise<void> | undefined {
    const now = this.now();
    // A watch that works again begins with what happened since the last poll.
    if (this.health.polling.includes(kind)) this.coverage.stalled(kind, now);
    const certainty = certaintyOf(this.coverage.earliestForEvent(kind, now));
    const before = type === 'put' ? this.mirror.put(record) : this.mirror.remove(record);
    if (record.kind === 'Node') {
      this.recorder.seeNode(record.name, type === 'put' ? record : undefined, certainty);
      this.lastNodeVersion = record.resourceVersion;
    } else if (record.kind === 'RuntimeClass') this.recordRuntimeClasses(false);
    else if (record.kind !== 'Pod' || record.owner === null) this.recordWorkloads(certainty);
    if (
      record.kind === 'Pod' &&
      before?.kind === 'Pod' &&
      !before.terminating &&
      (type === 'delete' || record.terminating)
    ) {
      this.evictions.noteDeparture(record, now);
    }
    if (record.kind === 'Pod' && !isBound(before, record.uid)) this.recorder.landings.seeBinding(record, now);
    return this.delivered();
  }

  /** So that a restart or a change of replica loses no taint that came and went meanwhile. */
  replayFrom(kind: RecordKind): string | null {
    return kind === 'Node' && !this.nodesListed ? this.cluster.nodeCursor : null;
  }

  onReplay(type: 'put' | 'delete', record: ClusterRecord): Promise<void> | undefined {
    if (record.kind !== 'Node' || this.recorder.nodes.isPast(record)) return;
    const certainty = certaintyOf(this.coverage.gapStartOf(['Node']));
    this.recorder.seeNode(record.name, type === 'put' ? record : undefined, certainty);
    return this.delivered();
  }

  /** Undefined while an event waits for a write's reply, and so is not in the journal yet. */
  get recordedNodeCursor(): string | undefined {
    return this.recorder.isHolding ? undefined : this.lastNodeVersion;
  }

  onHealth(health: WatchHealth): void {
    this.health = { ...this.health, ...health };
    this.markUnknown();
    if (health.error && health.status === 'unreachable') this.coverage.openGap(health.error);
    this.liveSince = health.status === 'live' ? (this.liveSince ?? this.now()) : null;
    if (health.status === 'live' && !this.workloadsFollowed) this.followWorkloads();
    this.trackKindGaps();
    this.changed(true);
  }

  onContact(at: Date): void {
    const gap = this.coverage.contact(at.getTime());
    if (gap) this.recordGap(gap);
    this.changed();
  }

  /** While the whole cluster is in a gap, that one speaks for every kind. */
  private trackKindGaps(): void {
    const now = this.now();
    const live = this.health.status === 'live';
    for (const kind of recordKinds.filter((each) => !withoutHistory.includes(each))) {
      if (!this.health.unreadable.some((gap) => gap.kind === kind)) {
        const gap = live ? this.coverage.endKindGap(kind, now) : null;
        if (gap) this.recordGap(gap);
      } else if (!this.neverRead.has(kind) && (live || this.coverage.gapStart === null))
        this.coverage.openKindGap(kind, now);
    }
    this.health = { ...this.health, kindGaps: this.coverage.kindGaps };
  }

  private recordGap(gap: Gap): void {
    const fields = {
      at: this.recorder.clock.next(),
      earliestAt: new Date(gap.since).toISOString(),
      details: { cause: gap.cause },
    };
    this.journal.append({ changes: [clusterChange('gap', this.cluster.name, fields)] });
  }

  onRestart(kind: RecordKind, cause: string): void {
    this.coverage.failed(kind, this.now());
    if (cause === 'kube_timeout') this.coverage.stalled(kind, this.now());
  }

  /** Records what is gathered rather than recorded event by event. */
  recordGathered(now: number): void {
    this.recordWorkloads(certaintyOf(this.coverage.gapStart));
    this.recorder.workloads.recordSurvivors(now);
    const state = this.mirror.store.state();
    const stamp = (): string => this.recorder.clock.next();
    const changes = this.evictions.takeRecords(now, state.settings, stamp);
    if (this.workloadsFollowed) {
      const unseen =
        this.podEventsMissed || state.unreadable.includes('Pod') || this.health.polling.includes('Pod');
      this.podEventsMissed = false;
      changes.push(...this.recorder.landings.takeRecords(state, now, unseen, stamp));
    }
    if (changes.length > 0) this.journal.append({ changes });
  }

  private recordNodeList(nodes: readonly NodeRecord[], earliest: number | null): void {
    const baseline = this.baselineAt === null;
    const at = this.recorder.clock.next();
    this.mirror.count();
    this.recorder.seeAllNodes(nodes, certaintyOf(earliest, baseline), at);
    this.nodesListed = true;
    const newest = nodes.reduce((most, node) => Math.max(most, Number(node.resourceVersion)), 0);
    if (newest > 0) this.lastNodeVersion = String(newest);
    if (!baseline) return;
    this.baselineAt = at;
    const changes = [clusterChange('baseline', this.cluster.name, { at, details: { nodes: nodes.length } })];
    this.journal.append({ changes, progress: { baselineAt: at } });
  }

  private recordRuntimeClasses(firstReading: boolean): void {
    this.recorder.seeRuntimeClasses(
      [...this.mirror.store.records('RuntimeClass')],
      this.instant(firstReading),
    );
  }

  private followWorkloads(): void {
    const { store } = this.mirror;
    const baseline = !this.cluster.workloadsKnown;
    const unknown = this.unknownKinds();
    const read = recordKinds.filter((kind) => kind !== 'Node' && !unknown.includes(kind));
    this.workloadsFollowed = true;
    store.takeChangedWorkloads();
    this.recorder.seeAllWorkloads(
      store.state(),
      certaintyOf(this.coverage.gapStartOf(read), baseline),
      this.instant(baseline),
    );
    this.journal.append({ progress: { workloadsKnown: true } });
  }

  /** All of a first sync is dated as its baseline, so that the earliest view of the past is whole. */
  private instant(firstReading: boolean): string {
    return (
      (firstReading && this.cluster.baselineAt === null ? this.baselineAt : null) ??
      this.recorder.clock.next()
    );
  }

  private recordWorkloads(certainty: Certainty): void {
    if (!this.workloadsFollowed) return;
    for (const { before, after } of this.mirror.store.takeChangedWorkloads()) {
      const either = after ?? before;
      if (either)
        this.recorder.seeWorkload(subjectOf(either), after, { unreadable: this.unknownKinds() }, certainty);
    }
  }

  unknownKinds(): RecordKind[] {
    return recordKinds.filter(
      (kind) => this.neverRead.has(kind) || this.health.unreadable.some((gap) => gap.kind === kind),
    );
  }

  private now(): number {
    return this.clock.now().getTime();
  }

  private markUnknown(): void {
    this.mirror.store.setUnreadable(this.unknownKinds());
  }

  private delivered(): Promise<void> | undefined {
    this.changed();
    return this.journal.backlog > backlogLimit ? this.journal.flushed() : undefined;
  }
}

function isBound(record: ClusterRecord | undefined, uid: string): boolean {
  return record?.kind === 'Pod' && record.uid === uid && record.nodeName !== null;
}

function certaintyOf(earliest: number | null, baseline = false): Certainty {
  return { earliestAt: earliest === null ? null : new Date(earliest).toISOString(), baseline, watched: true };
}
