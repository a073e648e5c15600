import { latestAttribution } from '@taintdeck/history';
import type { Labels, Taint, Toleration } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import type { Identity } from './policy/identities';
import type { NodeChange, WorkloadChange } from './policy/refusals';

export interface Period {
  readonly from: Date;
  readonly to: Date;
}

/** A change made outside Taintdeck, with the last attribution of it, and its node's labels around it. */
export interface PastChange {
  readonly id: string;
  readonly sequence: number;
  readonly at: Date;
  readonly type: string;
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
  readonly before: unknown;
  readonly after: unknown;
  readonly fieldManager: string | null;
  readonly labelsBefore: Labels | null;
  readonly labelsAfter: Labels | null;
  readonly user: string | null;
  readonly request: {
    readonly uncertain: boolean;
    /** Set where `user` is the person behind a shared role. */
    readonly kubernetesUser?: string;
    readonly groups?: readonly string[];
    readonly impersonatedUser?: string | null;
    readonly impersonatedGroups?: readonly string[];
  } | null;
}

/** An audit event's list of groups is cut at this length. */
const keptGroups = 50;

/** Newest first, from below the sequence `below`. */
export function readPastChanges(
  client: Transaction,
  clusterId: string,
  { from, to }: Period,
  { below, limit }: { readonly below: number; readonly limit: number },
): Promise<PastChange[]> {
  return client.$queryRaw`
    SELECT c.id, c.sequence::float8, c.at, c.type, c.subject_kind AS kind, c.namespace, c.name, c.before, c.after,
      c.field_manager AS "fieldManager", a.actor_name AS "user", a.details AS request,
      (SELECT v.data -> 'labels' FROM object_versions v
        WHERE v.cluster_id = c.cluster_id AND v.subject = 'Node//' || c.name AND v.valid_from < c.at
        ORDER BY v.valid_from DESC, v.id DESC LIMIT 1) AS "labelsBefore",
      (SELECT v.data -> 'labels' FROM object_versions v
        WHERE v.cluster_id = c.cluster_id AND v.subject = 'Node//' || c.name AND v.valid_from <= c.at
        ORDER BY v.valid_from DESC, v.id DESC LIMIT 1) AS "labelsAfter"
    FROM (
      SELECT * FROM changes
      WHERE cluster_id = ${clusterId} AND sequence < ${below} AND at >= ${from} AND at <= ${to}
        AND actor_type = 'external'
        AND type IN ('taints', 'cordon', 'labels', 'node-added', 'node-recreated', 'tolerations', 'workload-added')
      ORDER BY sequence DESC LIMIT ${limit}
    ) c
    LEFT JOIN LATERAL ${latestAttribution} a ON true
    ORDER BY c.sequence DESC`;
}

/** History has a record, and so an author, only for labels that some workload reads. Nodes' versions show the rest. */
export async function countUnrecordedRelabellings(
  client: Transaction,
  clusterId: string,
  { from, to }: Period,
  keys: readonly string[],
): Promise<number> {
  if (keys.length === 0) return 0;
  const [row] = await client.$queryRaw<{ count: number }[]>`
    SELECT count(*)::int FROM (
      SELECT valid_from, data ->> 'name' AS name, data -> 'labels' AS labels,
        lag(data -> 'labels') OVER (PARTITION BY data ->> 'uid' ORDER BY valid_from, id) AS earlier
      FROM object_versions
      WHERE cluster_id = ${clusterId} AND category = 'Node' AND valid_from <= ${to}
        AND (valid_to IS NULL OR valid_to >= ${from})
    ) v
    WHERE v.earlier <> v.labels
      AND EXISTS (SELECT FROM unnest(${keys}::text[]) key WHERE v.earlier -> key IS DISTINCT FROM v.labels -> key)
      AND NOT EXISTS (
        SELECT FROM changes c
        WHERE c.cluster_id = ${clusterId} AND c.name = v.name AND c.at = v.valid_from AND c.type = 'labels')`;
  return row?.count ?? 0;
}

/** Whom admission saw. Null if that is in doubt; `hasAllGroups` says whether `groups` is the whole list. */
export function authorOf({
  user,
  request,
}: PastChange): (Identity & { readonly hasAllGroups: boolean }) | null {
  if (user === null || !request || request.uncertain) return null;
  const { impersonatedUser } = request;
  const groups = (impersonatedUser ? request.impersonatedGroups : request.groups) ?? [];
  return {
    user: impersonatedUser ?? request.kubernetesUser ?? user,
    groups,
    hasAllGroups: groups.length > 0 && groups.length < keptGroups,
  };
}

/** Null where the labels that the node had then are no longer known. */
export function requestOf(change: PastChange): NodeChange | WorkloadChange | null {
  const { type, namespace, before, after, fieldManager, labelsBefore, labelsAfter } = change;
  if (namespace !== null) {
    const [from, to] = [before as Toleration[], after as Toleration[]];
    // History follows only the topmost owner.
    return { namespace, from, to, isOwned: false, fieldManager };
  }
  if (type === 'node-added' || type === 'node-recreated')
    return (
      labelsAfter && {
        before: null,
        after: { labels: labelsAfter, taints: after as Taint[], unschedulable: false },
      }
    );
  if (!labelsBefore || !labelsAfter) return null;
  const nodeWith = (value: unknown, labels: Labels): NodeChange['after'] => ({
    labels: type === 'labels' ? labels : labelsBefore,
    taints: type === 'taints' ? (value as Taint[]) : [],
    unschedulable: value === true,
  });
  return { before: nodeWith(before, labelsBefore), after: nodeWith(after, labelsAfter) };
}
