import { isDeepStrictEqual } from 'node:util';
import {
  recordKinds,
  subjectKey,
  subjectOf,
  type ClusterState,
  type NodeRecord,
  type RuntimeClassRecord,
  type Subject,
  type Workload,
} from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import type { Attribution } from '../records/attribution';
import { recentLifts, type StoredLift } from '../records/landings';
import { versionsAt, type NodeVersion } from '../records/versions';
import type { DrainedPod } from './eviction-tracker';
import { LandingTracker } from './landing-tracker';
import { NodeRecorder, rememberedDepartures, type Departure } from './node-recorder';
import { PendingWrites, type WriteIntent } from './pending-writes';
import { RecordClock, type Moment, type RecorderContext, type RecorderOutput } from './record-keeping';
import { hasOwnRecord, WorkloadRecorder } from './workload-recorder';

export type Certainty = Omit<Moment, 'at'>;

/** How far a burst can have taken record times ahead of the clock. A record further ahead was dated wrongly. */
const burstLeadMs = 5000;

/** What was on record when the recorder began. */
interface Past {
  readonly nodes?: readonly NodeVersion[];
  readonly departures?: readonly Departure[];
  readonly workloads?: readonly Workload[];
  readonly runtimeClasses?: readonly RuntimeClassRecord[];
  readonly lifts?: readonly StoredLift[];
  readonly newestAt?: Date;
}

/** Everything that is recorded of one cluster, and the way in for what is seen of it. */
export class Recorder {
  /** Observations wait here while a write to their subject is in flight: its echo can come before its reply. */
  private readonly held = new Map<string, { writes: number; observations: (() => void)[] }>();

  readonly pending = new PendingWrites();
  readonly clock: RecordClock;
  readonly landings: LandingTracker;
  readonly nodes: NodeRecorder;
  readonly workloads: WorkloadRecorder;
  private readonly output: RecorderOutput;
  private runtimeClasses: readonly RuntimeClassRecord[];

  constructor(context: RecorderContext, past: Past = {}) {
    this.output = { pending: this.pending, append: context.append };
    this.clock = new RecordClock(context.clock, past.newestAt?.getTime() ?? 0);
    this.landings = new LandingTracker(past.lifts ?? []);
    this.nodes = new NodeRecorder(
      this.output,
      context,
      this.landings,
      past.nodes ?? [],
      past.departures ?? [],
    );
    this.workloads = new WorkloadRecorder(this.output, past.workloads ?? []);
    this.runtimeClasses = past.runtimeClasses ?? [];
  }

  static async load(client: Transaction, clusterId: string, context: RecorderContext): Promise<Recorder> {
    const since = context.clock.now().getTime();
    const departures = await client.$queryRaw<Departure[]>`
      SELECT name, uid, before AS taints FROM changes WHERE cluster_id = ${clusterId} AND type = 'node-removed'
      ORDER BY sequence DESC LIMIT ${rememberedDepartures}`;
    const newest = await client.change.findFirst({
      where: { clusterId, at: { lte: new Date(since + burstLeadMs) } },
      orderBy: { at: 'desc' },
      select: { at: true },
    });
    const recorder = new Recorder(context, {
      nodes: await versionsAt(client, clusterId, 'Node', null),
      departures: departures.reverse(),
      workloads: await versionsAt(client, clusterId, 'Workload', null),
      runtimeClasses: await versionsAt(client, clusterId, 'RuntimeClass', null),
      lifts: await recentLifts(client, clusterId, since),
      newestAt: newest?.at,
    });
    const intents = await client.writeIntent.findMany({
      where: { clusterId },
      orderBy: { createdAt: 'asc' },
    });
    for (const { id, intent } of intents)
      recorder.pending.add({ id, intent: intent as unknown as WriteIntent, reply: null, since });
    return recorder;
  }

  /** For a pod that a plan has moved through the Eviction API. */
  recordEviction(pod: DrainedPod, attribution: Attribution): void {
    this.nodes.recordEviction(pod, attribution, this.clock.next());
  }

  get isHolding(): boolean {
    return this.held.size > 0;
  }

  /** Returns the function that lets the subject's observations through again. */
  hold(subject: Subject): () => void {
    const key = subjectKey(subject);
    const hold = this.held.get(key) ?? { writes: 0, observations: [] };
    hold.writes++;
    this.held.set(key, hold);
    return () => {
      if (--hold.writes > 0) return;
      this.held.delete(key);
      for (const record of hold.observations) record();
    };
  }

  seeNode(name: string, node: NodeRecord | undefined, certainty: Certainty, at?: string): void {
    this.unlessHeld({ kind: 'Node', namespace: null, name }, certainty, at, (moment) =>
      this.nodes.observe(name, node, moment),
    );
  }

  seeAllNodes(nodes: readonly NodeRecord[], certainty: Certainty, at: string): void {
    const present = new Set(nodes.map(({ name }) => name));
    for (const name of [...this.nodes.names()])
      if (!present.has(name)) this.seeNode(name, undefined, certainty, at);
    for (const node of nodes) this.seeNode(node.name, node, certainty, at);
  }

  seeWorkload(
    subject: Subject,
    workload: Workload | undefined,
    state: Pick<ClusterState, 'unreadable'>,
    certainty: Certainty,
    at?: string,
  ): void {
    const watchedKind = recordKinds.find((kind) => kind === subject.kind);
    const unreadable = watchedKind
      ? state.unreadable.includes(watchedKind)
      : state.unreadable.includes('Pod');
    // What cannot be read has not gone away.
    if (!workload && unreadable) return;
    // Children outlive a deleted owner for a while. Files, though, may simply leave the owner out.
    const ghost = workload && certainty.watched && watchedKind && !unreadable && !hasOwnRecord(workload);
    this.unlessHeld(subject, certainty, at, (moment) =>
      this.workloads.observe(subject, ghost ? undefined : workload, moment),
    );
  }

  seeAllWorkloads(state: ClusterState, certainty: Certainty, at: string): void {
    for (const subject of this.workloads.subjects()) {
      if (!state.workload(subject)) this.seeWorkload(subject, undefined, state, certainty, at);
    }
    for (const workload of state.workloads)
      this.seeWorkload(subjectOf(workload), workload, state, certainty, at);
  }

  seeRuntimeClasses(present: readonly RuntimeClassRecord[], at: string): void {
    const schedulingOf = (classes: readonly RuntimeClassRecord[], wanted: string): unknown =>
      classes
        .filter(({ name }) => name === wanted)
        .map(({ tolerations, nodeSelector, overhead }) => [tolerations, nodeSelector, overhead]);
    const versions = [...new Set([...this.runtimeClasses, ...present].map(({ name }) => name))]
      .filter(
        (name) => !isDeepStrictEqual(schedulingOf(this.runtimeClasses, name), schedulingOf(present, name)),
      )
      .map((name) => ({
        category: 'RuntimeClass' as const,
        subject: subjectKey({ kind: 'RuntimeClass', namespace: null, name }),
        data: present.find((record) => record.name === name) ?? null,
        at,
      }));
    this.runtimeClasses = present;
    if (versions.length > 0) this.output.append({ versions });
  }

  private unlessHeld(
    subject: Subject,
    certainty: Certainty,
    at: string | undefined,
    record: (moment: Moment) => void,
  ): void {
    const hold = this.held.get(subjectKey(subject));
    if (hold) hold.observations.push(() => record({ ...certainty, at: this.clock.next() }));
    else record({ ...certainty, at: at ?? this.clock.next() });
  }
}
