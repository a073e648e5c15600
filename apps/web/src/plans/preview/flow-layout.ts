import type { PodFlow } from '@taintdeck/contract';
import { flowOutcomes, groupBy } from '@taintdeck/scheduling';

/** A pool, the smaller pools together, or on the right, an end other than a pool. */
export type Place =
  | { readonly type: 'pool'; readonly cluster: string; readonly pool: string | null }
  | { readonly type: 'others'; readonly pools: number }
  | { readonly type: 'end'; readonly outcome: string };

export interface Stop {
  readonly key: string;
  readonly place: Place;
  readonly pods: number;
  /** Of its band, in pixels. Its label is centred on that. */
  readonly top: number;
  readonly height: number;
}

interface Ribbon {
  readonly from: Stop;
  readonly to: Stop;
  readonly pods: number;
  readonly left: number;
  readonly right: number;
  readonly height: number;
}

interface FlowLayout {
  readonly sources: readonly Stop[];
  readonly targets: readonly Stop[];
  readonly ribbons: readonly Ribbon[];
  readonly height: number;
}

const mostPools = 7;
export const labelHeight = 36;
const gap = 6;
/** What all the pods together measure, unless they are few. */
const fullHeight = 170;
const mostPerPod = 14;
/** One Pending pod among 48,000 must still show. */
const thinnest = 1.5;

const podsIn = (flows: readonly { readonly pods: number }[]): number =>
  flows.reduce((sum, { pods }) => sum + pods, 0);

/** The place of each flow on one side. The smaller pools share one, and an end never does. */
function placesOf(flows: readonly PodFlow[], placeOf: (flow: PodFlow) => Place): Map<PodFlow, Place> {
  const groups = [...groupBy(flows, (flow) => JSON.stringify(placeOf(flow))).values()]
    .map((own) => ({ own, place: placeOf(own[0]), pods: podsIn(own) }))
    .sort((a, b) => b.pods - a.pods);
  const pools = groups.filter(({ place }) => place.type === 'pool');
  const folded = new Set(pools.length > mostPools ? pools.slice(mostPools - 1) : []);
  const others: Place = { type: 'others', pools: folded.size };
  return new Map(
    groups.flatMap((group) =>
      group.own.map((flow) => [flow, folded.has(group) ? others : group.place] as const),
    ),
  );
}

function rankOf(place: Place): number {
  const outcome = place.type === 'end' ? place.outcome : 'moved';
  return flowOutcomes.findIndex((each) => each === outcome) + (place.type === 'others' ? 0.5 : 0);
}

/** Sources on the left and ends on the right, worst at the top, joined by ribbons as thick as their pods are many. */
export function layOutFlows(flows: readonly PodFlow[]): FlowLayout {
  const sourceOf = placesOf(flows, ({ cluster, from }) => ({ type: 'pool', cluster, pool: from }));
  const targetOf = placesOf(flows, ({ cluster, outcome, to }) =>
    outcome === 'moved' ? { type: 'pool', cluster, pool: to } : { type: 'end', outcome },
  );
  const perPod = Math.min(mostPerPod, fullHeight / podsIn(flows));
  const links = [
    ...groupBy(flows, (flow) => JSON.stringify([sourceOf.get(flow), targetOf.get(flow)])).values(),
  ].map((own) => ({
    from: sourceOf.get(own[0]) as Place,
    to: targetOf.get(own[0]) as Place,
    pods: podsIn(own),
    height: Math.max(thinnest, podsIn(own) * perPod),
  }));

  const column = (side: 'from' | 'to'): { stops: Stop[]; height: number } => {
    let next = 0;
    const stops = [...groupBy(links, (link) => link[side])]
      .sort(([a, ofA], [b, ofB]) => rankOf(a) - rankOf(b) || podsIn(ofB) - podsIn(ofA))
      .map(([place, own]) => {
        const height = own.reduce((sum, link) => sum + link.height, 0);
        const slot = Math.max(height, labelHeight);
        const top = next + (slot - height) / 2;
        next += slot + gap;
        return { key: JSON.stringify(place), place, pods: podsIn(own), top, height };
      });
    return { stops, height: Math.max(0, next - gap) };
  };
  const [left, right] = [column('from'), column('to')];
  const height = Math.max(left.height, right.height);
  const [sources = [], targets = []] = [left, right].map((each) =>
    each.stops.map((stop) => ({ ...stop, top: stop.top + (height - each.height) / 2 })),
  );

  const used = new Map<Stop, number>();
  const take = (stop: Stop, amount: number): number => {
    const taken = used.get(stop) ?? 0;
    used.set(stop, taken + amount);
    return stop.top + taken;
  };
  const ribbons = sources.flatMap((from) =>
    targets.flatMap((to) => {
      const link = links.find((each) => each.from === from.place && each.to === to.place);
      return link ? { ...link, from, to, left: take(from, link.height), right: take(to, link.height) } : [];
    }),
  );
  return { sources, targets, ribbons, height };
}
