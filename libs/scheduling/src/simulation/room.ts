import { kept } from '../kept';
import type { NodeRecord } from '../model';
import { type Amounts, amountsOf, freeOn } from '../occupancy/filters/node-resources-fit';
import { freeAttachments, handlesOf } from '../occupancy/filters/node-volume-limits';
import type { Occupancy } from '../occupancy/occupancy';
import type { Region } from '../occupancy/region';
import type { Batch } from './batch';

/**
 * An amount of room in two measures, either of which proves the point. A pod weighs its largest share of any
 * resource: in the first against the mean request, which is exact for pods of one size, and in the second against
 * the mean that is free on a node, which is close where one resource runs out first.
 */
export type Weight = readonly [number, number];

/** A node with room for a pod, and the least weight of other pods that could use that room up. */
export interface Opening {
  readonly node: NodeRecord;
  readonly cost: Weight;
}

const attachments = 'attachments of ';
const nodesSampled = 100;

export function plus(a: Weight, b: Weight, times = 1): Weight {
  return [a[0] + b[0] * times, a[1] + b[1] * times];
}

export function exceeds(cost: Weight, weight: Weight): boolean {
  const margin = 1e-6;
  return cost[0] > weight[0] + margin || cost[1] > weight[1] + margin;
}

/** All the pods that could come to a region. */
interface Crowd {
  readonly units: ReadonlyMap<string, Weight>;
  /** Every request of a resource is a multiple of this. */
  readonly grains: ReadonlyMap<string, number>;
  readonly weight: Weight;
}

/** The room of one region for pods of one size. Nodes are looked at only as far as a proof needs them. */
export class Room {
  readonly openings: Opening[] = [];
  cost: Weight = [0, 0];
  readonly podWeight: Weight;
  private visited = 0;

  constructor(
    private readonly occupancy: Occupancy,
    private readonly region: Region,
    private readonly amounts: Amounts,
    readonly crowd: Crowd,
  ) {
    this.podWeight = weightOf(amounts, crowd.units);
  }

  /** Finds one more opening; false when there is none. */
  grow(): boolean {
    const { nodes } = this.region;
    while (this.visited < nodes.length) {
      const node = nodes[this.visited++] as NodeRecord;
      const cost = this.costOf(node);
      if (!cost) continue;
      this.openings.push({ node, cost });
      this.cost = plus(this.cost, cost);
      return true;
    }
    return false;
  }

  private costOf(node: NodeRecord): Weight | undefined {
    let [first, second] = [Infinity, Infinity];
    for (const [resource, amount] of this.amounts) {
      const spare = spareOn(this.occupancy, node, resource) - amount;
      if (spare < 0) return undefined;
      const grain = this.crowd.grains.get(resource) ?? 1;
      const filling = (Math.floor(spare / grain) + 1) * grain;
      const unit = this.crowd.units.get(resource) ?? [1, 1];
      first = Math.min(first, filling / unit[0]);
      second = Math.min(second, filling / unit[1]);
    }
    return [first, second];
  }
}

/** Gives each batch its room. `mostOf` is how many pods of a batch can be placed at all. */
export function roomFinder(
  occupancy: Occupancy,
  batches: readonly Batch[],
  mostOf: (batch: Batch) => number,
): (batch: Batch) => Room {
  const shapes = new Map<Batch, { amounts: Amounts; size: string }>();
  const demands = new Map<Region, Map<string, { amounts: Amounts; count: number }>>();
  for (const batch of batches) {
    const volumes = [...handlesOf(occupancy.state, [batch.incoming.pod])].map(
      ([driver, handles]) => [attachments + driver, handles.size] as const,
    );
    const shape = { amounts: [...amountsOf(batch.incoming), ...volumes], size: batch.size + volumes.join() };
    shapes.set(batch, shape);
    const bySize = kept(demands, batch.region, () => new Map());
    kept(bySize, shape.size, () => ({ amounts: shape.amounts, count: 0 })).count += mostOf(batch);
  }
  const crowds = new Map<Region, Crowd>();
  const rooms = new Map<Region, Map<string, Room>>();
  return (batch) => {
    const { region } = batch;
    const { amounts = [], size = '' } = shapes.get(batch) ?? {};
    const crowd = kept(crowds, region, () => {
      const coming = [...demands].flatMap(([other, bySize]) =>
        other.meets(region) ? [...bySize.values()] : [],
      );
      return crowdOf(occupancy, region, coming);
    });
    return kept(
      kept(rooms, region, () => new Map()),
      size,
      () => new Room(occupancy, region, amounts, crowd),
    );
  };
}

function crowdOf(
  occupancy: Occupancy,
  { nodes }: Region,
  coming: readonly { amounts: Amounts; count: number }[],
): Crowd {
  const totals = new Map<string, { amount: number; pods: number }>();
  const grains = new Map<string, number>();
  for (const { amounts, count } of coming) {
    for (const [resource, amount] of amounts) {
      const total = kept(totals, resource, () => ({ amount: 0, pods: 0 }));
      total.amount += amount * count;
      total.pods += count;
      grains.set(resource, greatestDivisor(grains.get(resource) ?? 0, amount));
    }
  }
  const stride = Math.ceil(nodes.length / nodesSampled);
  const sample = nodes.filter((_, at) => at % stride === 0);
  const units = new Map(
    [...totals].map(([resource, { amount, pods }]): [string, Weight] => {
      const spares = sample.map((node) => spareOn(occupancy, node, resource)).filter((spare) => spare > 0);
      const mean =
        spares.reduce((sum, spare) => sum + Math.min(spare, Number.MAX_SAFE_INTEGER), 0) / spares.length;
      return [resource, [amount / pods, mean || amount / pods]];
    }),
  );
  const weight = coming.reduce<Weight>(
    (sum, { amounts, count }) => plus(sum, weightOf(amounts, units), count),
    [0, 0],
  );
  return { units, grains, weight };
}

function weightOf(amounts: Amounts, units: Crowd['units']): Weight {
  const share = (measure: 0 | 1): number =>
    Math.max(...amounts.map(([resource, amount]) => amount / (units.get(resource)?.[measure] ?? 1)));
  return [share(0), share(1)];
}

function spareOn(occupancy: Occupancy, node: NodeRecord, resource: string): number {
  return resource.startsWith(attachments)
    ? freeAttachments(occupancy, node, resource.slice(attachments.length))
    : freeOn(occupancy, node, resource);
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}
