import { isDeepStrictEqual } from 'node:util';
import {
  draftChange,
  taintIdOf,
  type ChangeDraft,
  type NodeVersion,
  type TaintOrigin,
} from '@taintdeck/history';
import { facetsOf, keysAndEffects, plainTaints } from '@taintdeck/planning';
import {
  formatTaint,
  sameTaints,
  subjectKey,
  subjectOf,
  type NodeRecord,
  type Taint,
} from '@taintdeck/scheduling';
import { LRUCache } from 'lru-cache';
import { changesOfKnown, type Ledger, type Moment } from './record-keeping';

export const rememberedDepartures = 5000;

export type Departure = Pick<NodeRecord, 'name' | 'uid' | 'taints'>;

/** Turns what is seen of nodes into versions and change records, by comparing it with what is recorded. */
export class NodeRecorder {
  private readonly recorded: Map<string, NodeVersion>;
  /** The taints that nodes had when they left, to tell a node that came back without them. */
  private readonly departed = new LRUCache<string, Departure>({ max: rememberedDepartures });

  constructor(
    private readonly ledger: Ledger,
    private readonly poolOf: (node: NodeRecord) => string | null,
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
    if (unchanged && !this.ledger.pending.has(subjectOf(node))) return;
    const { changes, settledIntents } = previous
      ? this.changesOf(previous, node, moment)
      : { changes: moment.baseline ? [] : [this.arrivalOf(node, known, moment)], settledIntents: [] };
    const version = Object.assign({}, node, { taintOrigins: originsOf(node, previous, changes, moment) });
    this.recorded.set(name, version);
    const versions = unchanged
      ? []
      : [{ category: 'Node' as const, subject: keyOf(node), data: version, at: moment.at }];
    this.ledger.append({ versions, changes, settledIntents });
  }

  private changesOf(
    previous: NodeVersion,
    node: NodeRecord,
    moment: Moment,
  ): ReturnType<typeof changesOfKnown> {
    const seen = {
      uid: node.uid,
      resourceVersion: node.resourceVersion,
      facets: facetsOf(node),
      pool: this.poolOf(node),
      managerOf: (type: string) => (type === 'cordon' ? node.cordonManager : node.fieldManager),
    };
    return changesOfKnown(this.ledger.pending, subjectOf(node), facetsOf(previous), seen, moment);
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
      pool: this.poolOf(node),
      before: plainTaints(former ?? []),
      after: plainTaints(node.taints),
      fieldManager: node.fieldManager,
      at,
      earliestAt,
    });
  }

  private recordDeparture(node: NodeVersion, { at, earliestAt, baseline }: Moment): void {
    this.recorded.delete(node.name);
    this.departed.set(node.name, { name: node.name, uid: node.uid, taints: node.taints });
    const change = draftChange('node-removed', subjectOf(node), {
      ...keysAndEffects(node.taints),
      uid: node.uid,
      pool: this.poolOf(node),
      before: plainTaints(node.taints),
      after: [],
      at,
      earliestAt,
    });
    this.ledger.append({
      versions: [{ category: 'Node', subject: keyOf(node), data: null, at }],
      changes: baseline ? [] : [change],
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
