import { Injectable } from '@nestjs/common';
import { getTimeline, type ParamsOf, type Timeline } from '@taintdeck/contract';
import { Fleet } from '@taintdeck/fleet';
import { Clock, Handles, type Call } from '@taintdeck/platform';
import { groupBy, poolOf } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { findChanges, type FoundChange } from '../changes/change-search';
import { readSequels } from '../changes/change-views';
import { readOutsideChanges } from '../changes/outside-changes';
import { gapsDuring } from '../gaps/gaps';
import { bandsOf, instantOf, marksOf } from './drawing';
import { NodePeriods, type NodePeriod } from './node-periods';
import type { Interval } from './spans';

type Params = ParamsOf<typeof getTimeline>;

const mostLanes = 12;
/** Without a start, the timeline reaches back as far as this many changes. */
const recentChanges = 500;
const mostChanges = 10_000;
const shortestWindowMs = 60_000;

@Injectable()
export class Timelines {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly fleet: Fleet,
    private readonly nodePeriods: NodePeriods,
  ) {}

  @Handles(getTimeline)
  async draw({ actor, params }: Call<typeof getTimeline>): Promise<Timeline> {
    const { prisma } = this.database;
    const clusters = await this.fleet.everSeen(actor, params);
    const limit = params.since === undefined ? recentChanges : mostChanges;
    const found = await findChanges(prisma, { clusters, filter: { ...params, withGaps: true } }, { limit });
    const partial = found.length === limit;
    const window = windowOf(params, found, partial, this.clock.now());
    const changes = found.filter(({ kind }) => kind !== 'Cluster');
    const sequels = await readSequels(
      prisma,
      clusters,
      changes.map(({ id }) => id),
    );
    const evictedBy = (id: string): number => sequels.get(id)?.evicted.size ?? 0;
    const outside = await readOutsideChanges(prisma, clusters, changes);
    const routines = new Map(outside.map(({ id, routine }) => [id, routine]));
    const isAutoscaling = ({ id }: FoundChange): boolean => routines.get(id) === 'autoscaling';
    const deliberate = (some: readonly FoundChange[]): FoundChange[] =>
      some.filter((change) => !isAutoscaling(change));

    const byNode = params.lanes === 'node';
    const busiest = [
      ...groupBy(
        changes.filter(({ kind }) => kind === 'Node'),
        ({ clusterId, name, pool }) => JSON.stringify([clusterId, byNode ? name : pool]),
      ).values(),
    ].sort((a, b) => deliberate(b).length - deliberate(a).length || b.length - a.length);
    const lanes: Timeline['lanes'][number][] = [];
    for (const cluster of clusters) {
      const own = busiest.slice(0, mostLanes).filter(([{ clusterId }]) => clusterId === cluster.id);
      if (own.length === 0) continue;
      const names = byNode ? own.map(([{ name }]) => name) : undefined;
      const { knownFrom, periods } = await this.nodePeriods.during(cluster, window, names);
      const poolLabel = cluster.settings.poolLabel ?? cluster.health.poolLabel;
      for (const ofLane of own) {
        const [{ name, pool }] = ofLane;
        const inLane = ({ node }: NodePeriod): boolean =>
          byNode ? node.name === name : poolOf(node, poolLabel) === pool;
        lanes.push({
          cluster: cluster.name,
          pool,
          node: byNode ? name : null,
          knownFrom: instantOf(knownFrom),
          marks: marksOf(ofLane, window, evictedBy, isAutoscaling),
          ...bandsOf(periods.filter(inLane), deliberate(ofLane), window, params),
        });
      }
    }
    const gaps = await gapsDuring(prisma, clusters, new Date(window.from), new Date(window.to));
    return {
      from: instantOf(window.from),
      to: instantOf(window.to),
      partial,
      marks: marksOf(changes, window, evictedBy, isAutoscaling),
      gaps: gaps.map(({ cluster, from, to, changeId }) => ({
        cluster,
        from,
        to: to ?? instantOf(window.to),
        changeId,
      })),
      lanes,
      laneCount: busiest.length,
    };
  }
}

function windowOf(
  { since, until }: Params,
  found: readonly FoundChange[],
  partial: boolean,
  present: Date,
): Interval {
  const now = Math.max(present.getTime(), (found[0]?.at.getTime() ?? 0) + 1);
  const to = Math.min(until === undefined ? now : Date.parse(until), now);
  const oldest = Math.min(found.at(-1)?.at.getTime() ?? to, to);
  if (partial) return { from: Math.min(oldest, to - 1), to };
  if (since !== undefined) return { from: Math.min(Date.parse(since), to - 1), to };
  // A margin shows what was there before the first change.
  return { from: to - Math.max(Math.round((to - oldest) * 1.05), shortestWindowMs), to };
}
