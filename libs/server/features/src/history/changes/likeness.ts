import { createHash } from 'node:crypto';
import type { VisibleCluster } from '@taintdeck/fleet';
import { formatTaint, taintsMissingFrom, type Taint } from '@taintdeck/scheduling';
import type { rows, Transaction } from '@taintdeck/store';
import type { FoundChange } from './change-search';
import { evictionsUnknown, readSequels } from './change-views';
import { readLandings } from './landing-views';
import { routineOf, startUpMinutes, type Routine } from './routine';

/** Outside changes fold only with those of the same `key`. A sweep is one edit of many nodes, as by `kubectl taint -l`. */
export interface Likeness {
  readonly kind: Routine | 'sweep';
  readonly key: string;
}

type Row = Pick<rows.Change, 'id' | 'before' | 'after' | 'details'> & { readonly starting: boolean };

/** By id. It does not depend on a filter or a page, so a fold opens to what it counted. */
export async function readLikenesses(
  client: Transaction,
  clusters: readonly VisibleCluster[],
  changes: readonly FoundChange[],
): Promise<Map<string, Likeness>> {
  const likenesses = new Map<string, Likeness>();
  const unplanned = changes.filter(({ kind, planId }) => kind === 'Node' && planId === null);
  const ids = unplanned.map(({ id }) => id);
  if (ids.length === 0) return likenesses;
  const records = await client.$queryRaw<Row[]>`
    SELECT id, before, after, details,
      CASE WHEN type IN ('taints', 'labels') THEN COALESCE((
        SELECT bool_or(type IN ('node-added', 'node-recreated') AND cluster_id = c.cluster_id) FROM changes
        WHERE name = c.name AND at BETWEEN c.at - make_interval(mins => ${startUpMinutes}) AND c.at
      ), false) ELSE false END AS starting
    FROM changes c
    WHERE id = ANY(${ids}::text[]) AND actor_type = 'external' AND details -> 'unconfirmedPlanId' IS NULL`;
  const byId = new Map(records.map((record) => [record.id, record]));
  const sequels = await readSequels(client, clusters, ids);
  const samples = new Set(clusters.filter(({ source }) => source === 'sample').map(({ id }) => id));
  const edits = [];
  for (const { id, clusterId, type, at, earliestAt, fieldManager } of unplanned) {
    const record = byId.get(id);
    if (!record) continue;
    const { before, after, details } = record;
    // Labels that were found after a gap may be of several writers.
    const starting = record.starting && (type !== 'labels' || earliestAt === null);
    const { attribution, evicted } = sequels.get(id) ?? {};
    const named = attribution
      ? [attribution.name, attribution.audit.impersonatedUser, ...attribution.audit.otherUsers]
      : [];
    const unknown = evictionsUnknown({ type, before, after, earliestAt, details });
    const users = named.filter((name) => name !== null);
    const harmful = (evicted?.size ?? 0) > 0 || unknown;
    const kind = routineOf({ type, before, after, starting, fieldManager, users, harmful });
    if (kind) likenesses.set(id, { kind, key: samples.has(clusterId) ? `sample-${kind}` : kind });
    else if (type === 'taints' || type === 'cordon') {
      const edit = type === 'cordon' ? after : editOf(before, after);
      // All that a sweep's entry shows of its newest change must hold for the others too.
      const shown = [clusterId, edit, fieldManager, attribution, earliestAt, unknown];
      edits.push({ id, clusterId, type, before, after, at, earliestAt, details, shown });
    }
  }
  const landings = await readLandings(client, clusters, edits);
  for (const { id, shown } of edits) {
    const text = JSON.stringify([shown, landings.get(id)?.unknown]);
    likenesses.set(id, { kind: 'sweep', key: createHash('sha256').update(text).digest('base64url') });
  }
  return likenesses;
}

function editOf(before: unknown, after: unknown): string[][] {
  const [was, is] = [before as Taint[], after as Taint[]];
  return [taintsMissingFrom(was, is), taintsMissingFrom(is, was)].map((taints) => taints.map(formatTaint));
}
