import type { change, Draft } from '@taintdeck/contract';
import type { VisibleCluster } from '@taintdeck/fleet';
import { liftedTaints, mostLandings, type LandingDetails, type LandingWindow } from '@taintdeck/history';
import { bySubject, compareText, groupBy, reason, subjectOf, type Reason } from '@taintdeck/scheduling';
import type { rows, Transaction } from '@taintdeck/store';
import { gapsDuring, type Gap } from '../gaps/gaps';

type LandingsView = NonNullable<Draft<typeof change>['landings']>;
type Lift = Pick<rows.Change, 'type' | 'before' | 'after' | 'at' | 'earliestAt' | 'details'>;

/** By the id of the change, for those that lifted a taint. */
export async function readLandings(
  client: Transaction,
  clusters: readonly VisibleCluster[],
  records: readonly (Lift & Pick<rows.Change, 'id' | 'clusterId'>)[],
): Promise<Map<string, LandingsView>> {
  const views = new Map<string, LandingsView>();
  for (const cluster of clusters) {
    const lifts = records.filter((row) => row.clusterId === cluster.id && liftedTaints(row).length > 0);
    if (lifts.length === 0) continue;
    const annotations = await client.change.findMany({
      where: { refersTo: { in: lifts.map(({ id }) => id) }, type: 'landings' },
      select: { refersTo: true, details: true },
      orderBy: { sequence: 'asc' },
    });
    const byLift = groupBy(annotations, ({ refersTo }) => refersTo ?? '');
    const times = lifts.flatMap((row) => {
      const window = windowOf(row);
      return window ? [row.at.getTime(), Date.parse(window.until)] : [];
    });
    const [from, to] = [new Date(Math.min(...times)), new Date(Math.max(...times))];
    const gaps = times.length > 0 ? await gapsDuring(client, [cluster], from, to) : [];
    for (const row of lifts) {
      const own = byLift.get(row.id)?.map(({ details }) => details as LandingDetails) ?? [];
      views.set(row.id, landingsOf(row, own, cluster, gaps));
    }
  }
  return views;
}

export function landingsOf(
  lift: Lift,
  annotations: readonly LandingDetails[],
  { scope, removedAt }: Pick<VisibleCluster, 'scope' | 'removedAt'>,
  gaps: readonly Pick<Gap, 'kind' | 'from' | 'to'>[],
): LandingsView {
  const window = windowOf(lift);
  const ends = [window?.until, removedAt?.toISOString(), ...annotations.map(({ endedAt }) => endedAt)];
  const until = (window && ends.sort()[0]) ?? null;
  const all = annotations.flatMap(({ workloads = [] }) => workloads);
  const workloads = all
    .filter(({ namespace }) => scope.sees(namespace))
    .sort((a, b) => compareText(a.at, b.at) || bySubject(a, b))
    .map(({ pod, at, taints, ...workload }) => ({ subject: subjectOf(workload), pod, at, taints }));

  const unknown = (): Reason | null => {
    if (until === null) return reason('landings_not_followed');
    const since = lift.at.toISOString();
    const unwatched = gaps.some(
      ({ kind, from, to }) => (kind ?? 'Node') === 'Node' && from < until && (to === null || to > since),
    );
    if (unwatched || lift.earliestAt !== null) return reason('landings_gap');
    if (annotations.some(({ podsUnseen }) => podsUnseen)) return reason('landings_pods_unseen');
    return all.length >= mostLandings ? reason('landings_too_many', { count: mostLandings }) : null;
  };
  return { taints: liftedTaints(lift), until, unknown: unknown(), count: workloads.length, workloads };
}

function windowOf({ details }: Lift): LandingWindow | undefined {
  return (details as { landings?: LandingWindow } | null)?.landings;
}
