import type { ClusterState, NodeRecord, PodRecord, Resources, Workload } from '../model';
import { groupBy, type Nodes } from '../placement/node-classes';
import { requestsOfWorkload, statesCapacity } from '../resources/capacity';
import { amountOf } from '../resources/quantity';
import { isFinished } from '../state/fold-workload';
import { bySubject } from '../subject';
import { type Casualty, needsNode } from './fates';
import type { CapacityEstimate } from './impact-model';
import type { Openings } from './openings';
import { about } from './replacement';

type Amounts = readonly (readonly [resource: string, amount: number])[];

/** How far pods of one size have filled a class of nodes. Room only shrinks, so no node is tried twice. */
interface Cursor {
  next: number;
  readonly short: Set<string>;
}

/** The cluster's free capacity, worked out for a node only when a pod is offered to it. */
class Room {
  private readonly freeByNode = new Map<NodeRecord, Map<string, number>>();
  private readonly amountsByRequests = new Map<Resources, Amounts>();
  private readonly cursors = new Map<Nodes, Map<string, Cursor>>();

  constructor(
    private readonly state: ClusterState,
    private readonly gone: ReadonlySet<PodRecord>,
  ) {}

  /** Takes room for as many of `count` pods as fit. */
  take(open: readonly Nodes[], requests: Resources, count: number): { fitting: number; short: string[] } {
    const amounts = this.amountsOf(requests);
    const size = JSON.stringify(amounts);
    const short = new Set<string>();
    let left = count;
    for (const nodes of open) {
      const cursor = this.cursorOf(nodes, size);
      for (let node = nodes[cursor.next]; node; node = nodes[++cursor.next]) {
        left -= this.fill(node, amounts, left, cursor.short);
        if (left === 0) return { fitting: count, short: [] };
      }
      for (const resource of cursor.short) short.add(resource);
    }
    return { fitting: count - left, short: [...short] };
  }

  private fill(node: NodeRecord, amounts: Amounts, wanted: number, short: Set<string>): number {
    const free = this.freeOn(node);
    let placed = wanted;
    for (const [resource, amount] of amounts) {
      const most = Math.max(0, Math.floor((free.get(resource) ?? 0) / amount));
      if (most === 0) {
        short.add(resource);
        return 0;
      }
      placed = Math.min(placed, most);
    }
    for (const [resource, amount] of amounts) {
      const left = (free.get(resource) ?? 0) - placed * amount;
      free.set(resource, left);
      if (left < amount) short.add(resource);
    }
    return placed;
  }

  private freeOn(node: NodeRecord): Map<string, number> {
    let free = this.freeByNode.get(node);
    if (free) return free;
    free = new Map([['pods', Infinity], ...Object.entries(node.allocatable)]);
    for (const pod of this.state.podsOn(node.name)) {
      if (isFinished(pod) || this.gone.has(pod)) continue;
      for (const [resource, amount] of this.amountsOf(pod.spec.requests)) {
        free.set(resource, (free.get(resource) ?? 0) - amount);
      }
    }
    this.freeByNode.set(node, free);
    return free;
  }

  private amountsOf(requests: Resources): Amounts {
    let amounts = this.amountsByRequests.get(requests);
    if (!amounts) {
      amounts = Object.entries({ ...requests, pods: 1 }).filter(([, amount]) => amount > 0);
      this.amountsByRequests.set(requests, amounts);
    }
    return amounts;
  }

  private cursorOf(nodes: Nodes, size: string): Cursor {
    let bySize = this.cursors.get(nodes);
    if (!bySize) this.cursors.set(nodes, (bySize = new Map<string, Cursor>()));
    let cursor = bySize.get(size);
    if (!cursor) bySize.set(size, (cursor = { next: 0, short: new Set() }));
    return cursor;
  }
}

/** First fit, largest pods first. Empty where no node states its capacity, as in most manifests. */
export function capacityEstimates(
  state: ClusterState,
  casualties: readonly Casualty[],
  openings: Openings,
): CapacityEstimate[] {
  if (!state.nodes.some(statesCapacity)) return [];
  const room = new Room(state, new Set(casualties.map(({ pod }) => pod)));
  const demands = [...groupBy(casualties.filter(needsNode), ({ maker }) => maker)]
    .map(([maker, own]) => ({
      maker,
      workload: own[0].workload,
      count: own.length,
      requests: requestsOfWorkload(state, maker),
    }))
    .sort((a, b) => bySize(b.requests, a.requests) || bySubject(a.maker, b.maker));

  const estimates = new Map<Workload, CapacityEstimate>();
  for (const { maker, workload, count, requests } of demands) {
    const { fitting, short } = room.take(openings.of(maker), requests, count);
    const earlier = estimates.get(workload);
    estimates.set(
      workload,
      about(workload, {
        replacements: count + (earlier?.replacements ?? 0),
        fitting: fitting + (earlier?.fitting ?? 0),
        short: [...new Set([...short, ...(earlier?.short ?? [])])].sort(),
      }),
    );
  }
  const missing = ({ replacements, fitting }: CapacityEstimate): number => replacements - fitting;
  return [...estimates.values()].sort((a, b) => missing(b) - missing(a) || bySubject(a, b));
}

function bySize(a: Resources, b: Resources): number {
  return amountOf(a, 'cpu') - amountOf(b, 'cpu') || amountOf(a, 'memory') - amountOf(b, 'memory');
}
