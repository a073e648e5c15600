import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, keysAndEffects, plainTaints } from '@taintdeck/planning';
import {
  formatTaint,
  labelKeysRead,
  sameTaints,
  subjectKey,
  subjectOf,
  type NodeRecord,
  type Taint,
} from '@taintdeck/scheduling';
import { LRUCache } from 'lru-cache';
import type { Attribution } from '../records/attribution';
import { draftChange, type ChangeDraft } from '../records/change-record';
import { taintIdOf, type NodeVersion, type TaintOrigin } from '../records/versions';
import type { DrainedPod } from './eviction-tracker';
import type { LandingTracker } from './landing-tracker';
import { changesOfKnown, type Moment, type RecorderContext, type RecorderOutput } from './record-keeping';
import { labelDifference } from './selection-changes';

export const rememberedDepartures = 5000;

export type Departure = Pick<NodeRecord, 'name' | 'uid' | 'taints'>;

/** Turns what is seen of nodes into versions and change records, by comparing it with what is recorded. */
export class NodeRecorder {
  private readonly recorded: Map<string, NodeVersion>;
  /** The taints that nodes had when they left, to tell a node that came back without them. */
  private readonly departed = new LRUCache<string, Departure>({ max: rememberedDepartures });
  /** By node: the latest change that a plan made to it, to which that plan's evictions there belong. */
  private readonly planned = new Map<string, Pick<TaintOrigin, 'planId' | 'changeId'>>();

  constructor(
    private readonly output: RecorderOutput,
    private readonly context: RecorderContext,
    private readonly landings: LandingTracker,
    versions: readonly NodeVersion[],
    departures: readonly Departure[],
  ) {
    this.recorded = new Map(versions.map((version) => [version.name, version]));
    for (const departure of departures) this.departed.set(departure.name, departure);
  }

  names(): Iterable<string> {
    return this.recorded.keys();
  }

  versionOf(name: string): NodeVersion | undefined {
    return this.recorded.get(name);
  }

  /** Whether the record has already gone past this state of a node. A replay starts a little early. */
  isPast({ name, uid, resourceVersion }: NodeRecord): boolean {
    const known = this.recorded.get(name);
    return known
      ? Number(resourceVersion) <= Number(known.resourceVersion)
      : this.departed.get(name)?.uid === uid;
  }

  observe(name: string, node: NodeRecord | undefined, moment: Moment): void {
    const known = this.recorded.get(name);
    if (!node) {
      if (known) this.recordDeparture(known, moment);
      return;
    }
    const previous = known?.uid === node.uid ? known : undefined;
    const unchanged = previous !== undefined && samePlacement(previous, node);
    if (unchanged && !this.output.pending.has(subjectOf(node))) return;
    const { changes, resolvedIntents } = previous
      ? this.changesOf(previous, node, moment)
      : { changes: moment.baseline ? [] : [this.arrivalOf(node, known, moment)], resolvedIntents: [] };
    const taintOrigins = originsOf(node, previous, changes, moment);
    const version = { ...node, labelManagers: undefined, taintOrigins };
    this.recorded.set(name, version);
    for (const { planId, id } of changes)
      if (planId !== null) this.planned.set(name, { planId, changeId: id });
    const versions = unchanged
      ? []
      : [{ category: 'Node' as const, subject: keyOf(node), data: version, at: moment.at }];
    const relabelled = previous ? this.labelChanges(previous, node, moment) : [];
    const marked = changes
      .map((change) => this.withUnseenPods(change))
      .map((change) => (moment.watched ? this.landings.follow(change, previous) : change));
    const ended = this.landings.seeNode(name, node, moment.at);
    this.output.append({ versions, changes: [...marked, ...relabelled, ...ended], resolvedIntents });
  }

  /** Otherwise it would seem to have evicted nothing. */
  private withUnseenPods(change: ChangeDraft): ChangeDraft {
    const unseen = change.effects.includes('NoExecute') && this.context.state().unreadable.includes('Pod');
    return unseen ? { ...change, details: { ...(change.details as object), podsUnseen: true } } : change;
  }

  private labelChanges(
    previous: NodeRecord,
    node: NodeRecord,
    { at, earliestAt, watched }: Moment,
  ): ChangeDraft[] {
    if (isDeepStrictEqual(previous.labels, node.labels)) return [];
    const difference = labelDifference(previous.labels, node.labels, labelKeysRead(this.context.state()));
    if (!difference) return [];
    // Whoever only removes a label leaves no trace.
    const owners = Object.entries(node.labelManagers ?? {}).filter(([key]) => difference.keys.includes(key));
    const [manager = null, other] = new Set(owners.map(([, owner]) => owner));
    return [
      draftChange('labels', subjectOf(node), {
        ...difference,
        fieldManager: other === undefined ? manager : null,
        uid: node.uid,
        resourceVersion: watched ? node.resourceVersion : null,
        pool: this.context.poolOf(node),
        at,
        earliestAt,
      }),
    ];
  }

  /** A plan that has not changed the node, because it was closed already, gets a `drain` change for its evictions. */
  recordEviction({ node: name, ...pod }: DrainedPod, attribution: Attribution, at: string): void {
    const { planId } = attribution;
    const node = this.recorded.get(name);
    const subject = { kind: 'Node', namespace: null, name };
    const taints =
      node?.taints.filter((taint) => node.taintOrigins[taintIdOf(taint)]?.planId === planId) ?? [];
    const common = { uid: node?.uid ?? null, at, ...keysAndEffects(taints) };
    const causes = [this.planned.get(name), ...Object.values(node?.taintOrigins ?? {})];
    let refersTo = causes.find((cause) => cause?.planId === planId)?.changeId;
    const changes = [];
    if (!refersTo) {
      const drain = draftChange('drain', subject, {
        ...attribution,
        ...common,
        pool: node ? this.context.poolOf(node) : null,
      });
      changes.push(drain);
      refersTo = drain.id;
      this.planned.set(name, { planId, changeId: drain.id });
    }
    const pods = [{ namespace: pod.namespace, name: pod.name, uid: pod.uid, at }];
    changes.push(
      draftChange('evictions', subject, { ...common, refersTo, planId, details: { pods, drained: true } }),
    );
    this.output.append({ changes });
  }

  private changesOf(
    previous: NodeVersion,
    node: NodeRecord,
    moment: Moment,
  ): ReturnType<typeof changesOfKnown> {
    const seen = {
      uid: node.uid,
      resourceVersion: node.resourceVersion,
      fields: fieldsOf(node),
      pool: this.context.poolOf(node),
      managerOf: (type: string) => (type === 'cordon' ? node.cordonManager : node.fieldManager),
    };
    return changesOfKnown(this.output.pending, subjectOf(node), fieldsOf(previous), seen, moment);
  }

  private arrivalOf(
    node: NodeRecord,
    replaced: NodeVersion | undefined,
    { at, earliestAt }: Moment,
  ): ChangeDraft {
    const former = replaced?.taints ?? this.departed.get(node.name)?.taints;
    this.departed.delete(node.name);
    return draftChange(former ? 'node-recreated' : 'node-added', subjectOf(node), {
      ...keysAndEffects([...(former ?? []), ...node.taints]),
      uid: node.uid,
      pool: this.context.poolOf(node),
      before: plainTaints(former ?? []),
      after: plainTaints(node.taints),
      fieldManager: node.fieldManager,
      at,
      earliestAt,
    });
  }

  private recordDeparture(node: NodeVersion, { at, earliestAt, baseline }: Moment): void {
    this.recorded.delete(node.name);
    this.planned.delete(node.name);
    this.departed.set(node.name, { name: node.name, uid: node.uid, taints: node.taints });
    const change = draftChange('node-removed', subjectOf(node), {
      ...keysAndEffects(node.taints),
      uid: node.uid,
      pool: this.context.poolOf(node),
      before: plainTaints(node.taints),
      after: [],
      at,
      earliestAt,
    });
    this.output.append({
      versions: [{ category: 'Node', subject: keyOf(node), data: null, at }],
      changes: baseline ? [] : [change, ...this.landings.seeNode(node.name, undefined, at)],
    });
  }
}

function keyOf(node: NodeRecord): string {
  return subjectKey(subjectOf(node));
}

function samePlacement(a: NodeRecord, b: NodeRecord): boolean {
  return (
    a.unschedulable === b.unschedulable &&
    sameTaints(a.taints, b.taints) &&
    isDeepStrictEqual([a.labels, a.markers], [b.labels, b.markers])
  );
}

function originsOf(
  node: NodeRecord,
  previous: NodeVersion | undefined,
  changes: readonly ChangeDraft[],
  moment: Moment,
): Record<string, TaintOrigin> {
  const holds = (taints: unknown, taint: Taint): boolean =>
    Array.isArray(taints) && (taints as Taint[]).some((other) => formatTaint(other) === formatTaint(taint));
  const originOf = (taint: Taint): TaintOrigin => {
    const cause = changes.findLast(
      ({ before, after }) => holds(after, taint) && !(previous && holds(before, taint)),
    );
    if (cause)
      return { since: cause.at, exact: cause.earliestAt === null, changeId: cause.id, planId: cause.planId };
    const firstSeen = { since: taint.timeAdded ?? moment.at, exact: taint.timeAdded !== undefined };
    return previous?.taintOrigins[taintIdOf(taint)] ?? { ...firstSeen, changeId: null, planId: null };
  };
  return Object.fromEntries(node.taints.map((taint) => [taintIdOf(taint), originOf(taint)]));
}
