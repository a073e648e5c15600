import {
  compareText,
  flowOutcomes,
  groupBy,
  sameValue,
  type ClusterImpact,
  type Room,
} from '@taintdeck/scheduling';
import type { Impact } from '../operations/impact';

export interface ImpactInCluster {
  readonly cluster: string;
  readonly impact: ClusterImpact;
  readonly observedAt: string | null;
  /** The namespaces that the reader may see. Without it, all are listed. */
  readonly scope?: { readonly everything: boolean; sees(namespace: string): boolean };
}

/** The flows of the namespaces that the reader sees, added up: worst first, then the largest. */
export function draftFlows(clusters: readonly ImpactInCluster[]): Impact['flows'] {
  if (clusters.some(({ impact }) => !impact.flows)) return null;
  return clusters
    .flatMap(({ cluster, impact: { flows = [] }, scope }) => {
      const seen = flows.filter(({ namespace }) => scope?.sees(namespace) ?? true);
      return [...groupBy(seen, ({ from, outcome, to }) => JSON.stringify([from, outcome, to])).values()].map(
        (alike) => {
          const [{ from, outcome, to }] = alike;
          return { cluster, from, outcome, to, pods: alike.reduce((sum, { pods }) => sum + pods, 0) };
        },
      );
    })
    .sort((a, b) => flowOutcomes.indexOf(a.outcome) - flowOutcomes.indexOf(b.outcome) || b.pods - a.pods);
}

/** Those that change come first, led by the ones that lose nodes. */
export function draftRoom(clusters: readonly ImpactInCluster[]): Impact['room'] {
  if (clusters.some(({ impact }) => !impact.room)) return null;
  const pools = clusters.flatMap(({ cluster, impact: { room = [] }, scope }) => {
    // Hidden pods take room too, as on a node's page. Their number is not given away.
    const seen = (side: Room): Room => (scope?.everything === false ? { ...side, pods: null } : side);
    return room.map(({ pool, taints, ...sides }) => {
      const [before, after] = [seen(sides.before), seen(sides.after)];
      return { cluster, pool, taints, changes: !sameValue(before, after), before, after };
    });
  });
  const closed = ({ before, after }: (typeof pools)[number]): number => before.openNodes - after.openNodes;
  return pools.sort(
    (a, b) =>
      Number(b.changes) - Number(a.changes) ||
      closed(b) - closed(a) ||
      compareText(a.cluster, b.cluster) ||
      compareText(a.pool ?? '', b.pool ?? ''),
  );
}
