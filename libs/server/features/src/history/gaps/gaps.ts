import type { Draft, listGaps } from '@taintdeck/contract';
import { isSnapshot, type ClusterEntry } from '@taintdeck/fleet';
import { reason, type Reason } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';

export type Gap = Draft<typeof listGaps.output>['items'][number];

const mostGaps = 1000;

/** The gaps that reach into a time range, newest first. An instant is a range that ends where it begins. */
export async function gapsDuring(
  client: Transaction,
  clusters: readonly ClusterEntry[],
  from: Date | undefined,
  to: Date,
): Promise<Gap[]> {
  const names = new Map(clusters.map(({ id, name }) => [id, name]));
  const records = await client.change.findMany({
    where: { type: 'gap', clusterId: { in: [...names.keys()] }, at: { gt: from }, earliestAt: { lt: to } },
    orderBy: { at: 'desc' },
    take: mostGaps,
  });
  const ended = records.map(({ id, clusterId, earliestAt, at, details }) => {
    const { code, params } = (details as unknown as { cause: Reason }).cause;
    const kind = code === 'gap_kind_unreadable' ? String(params.kind) : null;
    return { ...gapOf(names.get(clusterId) ?? '', kind, earliestAt ?? at, at), changeId: id };
  });
  const unrecorded = clusters
    .filter(({ removedAt }) => !removedAt || !from || removedAt > from)
    .flatMap(openGaps)
    .filter((gap) => new Date(gap.from) < to);
  return [...unrecorded, ...ended];
}

/** A gap is recorded only when it ends, which it never does if its cluster is removed first. */
export function openGaps(cluster: ClusterEntry): Gap[] {
  const { name, status, observedAt, removedAt, health } = cluster;
  if (isSnapshot(cluster)) return [];
  const unwatched = status !== 'live';
  const whole = observedAt && (removedAt ? health.status !== 'live' : unwatched);
  return [
    ...(whole ? [gapOf(name, null, observedAt, removedAt)] : []),
    ...Object.entries(health.kindGaps ?? {}).map(([kind, since]) =>
      gapOf(name, kind, new Date(since), removedAt),
    ),
  ];
}

function gapOf(cluster: string, kind: string | null, start: Date, end: Date | null): Gap {
  const [from, to] = [start.toISOString(), end?.toISOString() ?? null];
  const code = `${kind === null ? '' : 'kind_'}not_watched${to === null ? '_since' : ''}`;
  const params = { cluster, from, ...(to !== null && { to }), ...(kind !== null && { kind }) };
  return { cluster, kind, from, to, changeId: null, reason: reason(code, params) };
}

/** A reply has the field only when there is something to say. */
export function gapsField(gaps: readonly Gap[]): { readonly gaps?: readonly Gap[] } {
  return gaps.length > 0 ? { gaps } : {};
}
