import { type Change, type change, type Draft } from '@taintdeck/contract';
import { faultFor, type ConnectionReader, type VisibleCluster } from '@taintdeck/fleet';
import { type EvictedPod, type People } from '@taintdeck/history';
import { taintsMissingFrom, type Reason, type Taint } from '@taintdeck/scheduling';
import type { rows, Transaction } from '@taintdeck/store';
import { readPeople } from './change-people';
import { readLandings } from './landing-views';

export type ChangeView = Draft<typeof change>;

type Audit = NonNullable<Change['audit']>;

interface Attribution {
  readonly name: string | null;
  readonly audit: Audit;
}

interface Annotation {
  readonly refersTo: string;
  readonly clusterId: string;
  readonly type: string;
  readonly actorName: string | null;
  readonly details: (Partial<Audit> & { readonly pods?: readonly EvictedPod[] }) | null;
}

/** What was learnt of a change after it was recorded. */
interface Sequel {
  attribution: Attribution | null;
  /** By UID, because an eviction whose answer was lost can be recorded twice. */
  readonly evicted: Map<string, Change['evicted'][number]>;
}

const podsInLists = 10;

/** In the order of `ids`. The caller has made sure that the changes themselves are visible. */
export async function readChanges(
  client: Transaction,
  clusters: readonly VisibleCluster[],
  ids: string[],
): Promise<ChangeView[]> {
  const [records, sequels] = await Promise.all([
    client.change.findMany({ where: { id: { in: ids } } }),
    readSequels(client, clusters, ids),
  ]);
  const people = await readPeople(client, records);
  const landings = await readLandings(client, clusters, records);
  const byId = new Map(clusters.map((cluster) => [cluster.id, cluster]));
  const views = new Map(
    records.map((row) => [
      row.id,
      {
        ...viewOf(row, byId.get(row.clusterId) ?? { name: '' }, sequels.get(row.id), people.get(row.id)),
        landings: landings.get(row.id) ?? null,
      },
    ]),
  );
  return ids.flatMap((id) => views.get(id) ?? []);
}

export function forList(view: ChangeView): ChangeView {
  const { evicted, landings } = view;
  return {
    ...view,
    evicted: evicted.slice(0, podsInLists),
    landings: landings && { ...landings, workloads: landings.workloads.slice(0, podsInLists) },
  };
}

/** By the id of the change, without the pods of namespaces that are outside the scope. */
export async function readSequels(
  client: Transaction,
  clusters: readonly VisibleCluster[],
  ids: readonly string[],
): Promise<Map<string, Sequel>> {
  const annotations = await client.$queryRaw<Annotation[]>`
    SELECT refers_to AS "refersTo", cluster_id AS "clusterId", type, actor_name AS "actorName", details
    FROM changes WHERE refers_to = ANY(${ids}::text[]) AND type IN ('evictions', 'attribution') ORDER BY sequence`;
  const scopes = new Map(clusters.map(({ id, scope }) => [id, scope]));
  const sequels = new Map<string, Sequel>();
  for (const { refersTo, clusterId, type, actorName, details } of annotations) {
    const sequel: Sequel = sequels.get(refersTo) ?? { attribution: null, evicted: new Map() };
    sequels.set(refersTo, sequel);
    // A later attribution corrects an earlier one, and one without a name takes it back.
    if (type === 'attribution')
      sequel.attribution = actorName === null ? null : { name: actorName, audit: auditOf(details ?? {}) };
    for (const { namespace, name, uid, at } of details?.pods ?? [])
      if (scopes.get(clusterId)?.sees(namespace)) sequel.evicted.set(uid, { namespace, name, at });
  }
  return sequels;
}

export function evictionsUnknown({
  type,
  before,
  after,
  earliestAt,
  details,
}: Pick<rows.Change, 'type' | 'before' | 'after' | 'earliestAt' | 'details'>): boolean {
  if (type !== 'taints') return false;
  const added = taintsMissingFrom(after as unknown as Taint[], before as unknown as Taint[]);
  const unseen = earliestAt !== null || (details as { podsUnseen?: true } | null)?.podsUnseen === true;
  return unseen && added.some(({ effect }) => effect === 'NoExecute');
}

function auditOf({
  uncertain = false,
  otherUsers = [],
  impersonatedUser = null,
  kubernetesUser = null,
  role = null,
  userAgent = null,
}: Partial<Audit>): Audit {
  return { uncertain, otherUsers, impersonatedUser, kubernetesUser, role, userAgent };
}

function viewOf(
  row: rows.Change,
  cluster: ConnectionReader & { readonly source?: string },
  sequel: Sequel | undefined,
  people: People | undefined,
): Omit<ChangeView, 'landings'> {
  const { id, pool, type, before, after, fieldManager, planId, reason, approver } = row;
  const { cause, unconfirmedPlanId = null } = (row.details ?? {}) as {
    cause?: Reason;
    unconfirmedPlanId?: string;
  };
  const subject = { kind: row.subjectKind, namespace: row.namespace, name: row.name };
  const evicted = [...(sequel?.evicted.values() ?? [])];
  return {
    id,
    at: row.at.toISOString(),
    earliestAt: row.earliestAt?.toISOString() ?? null,
    cluster: cluster.name,
    sample: cluster.source === 'sample',
    sequence: Number(row.sequence),
    subject,
    pool,
    type,
    before,
    after,
    actor: people?.actor ?? { type: row.actorType, name: row.actorName ?? sequel?.attribution?.name ?? null },
    author: people?.author ?? null,
    approvedBy: people?.approvedBy ?? null,
    audit: sequel?.attribution?.audit ?? null,
    fieldManager,
    planId,
    reason,
    approver,
    unconfirmedPlanId,
    cause: cause ? faultFor(cluster, cause) : null,
    evictionsUnknown: evictionsUnknown(row),
    evictedCount: evicted.length,
    evicted,
  };
}
