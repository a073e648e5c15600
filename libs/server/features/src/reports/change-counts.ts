import {
  namedActor,
  reportSources,
  type ChangeCount,
  type NamedActor,
  type Report,
} from '@taintdeck/contract';
import { compareText, groupBy } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import { annotationTypes } from '../history/changes/change-search';
import { machineUser } from '../history/changes/writers';
import { visibleChanges } from '../history/changes/visible-changes';
import type { ReportedCluster } from './cluster-past';

export interface Counted {
  readonly type: string;
  readonly count: number;
  readonly origin: string | null;
  readonly poolRule: string | null;
  readonly actor: NamedActor | null;
  readonly author: NamedActor | null;
  readonly fieldManager: string | null;
  readonly uncertain: boolean;
}

/** Records that are about the recording, or add to another record. */
const notChanges = [...annotationTypes, 'baseline', 'gap', 'cluster-removed'];

const controllerManager =
  /^(kubelet|karpenter|cluster-autoscaler|cilium-(agent|operator)(-\w+)?|node-problem-detector|kured|k3s|(.+-)?controller(-manager)?)$/;

export function countChanges(client: Transaction, cluster: ReportedCluster): Promise<Counted[]> {
  const [from, to] = [new Date(cluster.life.from), new Date(cluster.life.to)];
  // Records of release 0.1.0 have names alone, so their plans say who those were.
  return client.$queryRaw<Counted[]>`
    WITH named AS (
      SELECT DISTINCT ON (refers_to) refers_to AS id, (details ->> 'uncertain')::boolean AS uncertain,
        regexp_replace(actor_name, '^system:node:.*', 'system:node:*') AS user_name
      FROM changes WHERE type = 'attribution' AND cluster_id = ${cluster.id} AND at >= ${from}
      ORDER BY refers_to, sequence DESC
    ), counted AS (
      SELECT type, plan_id, details -> 'actor' AS applier, user_name, COALESCE(uncertain, false) AS uncertain,
        CASE WHEN plan_id IS NULL AND user_name IS NULL THEN field_manager END AS field_manager, count(*)
      FROM changes LEFT JOIN named USING (id)
      WHERE ${visibleChanges([cluster])} AND at >= ${from} AND at < ${to} AND type <> ALL(${notChanges})
      GROUP BY 1, 2, 3, 4, 5, 6
    )
    SELECT type, origin, pool_rule AS "poolRule", author, field_manager AS "fieldManager", uncertain,
      CASE WHEN user_name IS NULL THEN COALESCE(applier, applied_by, author)
        ELSE jsonb_build_object('type', 'external', 'name', user_name) END AS actor, sum(count)::int AS count
    FROM counted LEFT JOIN plans p ON p.id = plan_id GROUP BY 1, 2, 3, 4, 5, 6, 7`;
}

function sourceOf({ origin, actor, fieldManager }: Counted): (typeof reportSources)[number] {
  if (origin === 'rule' || origin === 'expiry') return origin;
  if (!actor) return controllerManager.test(fieldManager ?? '') ? 'controller' : 'unnamed';
  if (actor.type !== 'external') return 'plan';
  return machineUser.test(actor.name) ? 'controller' : 'person';
}

const sum = (rows: readonly { readonly count: number }[]): number =>
  rows.reduce((all, { count }) => all + count, 0);

/** Most changes first. */
export function byPerson(rows: readonly Counted[]): ChangeCount[] {
  const whose = (row: Counted): Omit<ChangeCount, 'count' | 'types'> => ({
    source: sourceOf(row),
    actor: row.actor && namedActor(row.actor),
    author: row.author && namedActor(row.author),
    poolRule: row.poolRule,
    fieldManager: row.fieldManager,
    uncertain: row.uncertain,
  });
  return [...groupBy(rows, (row) => JSON.stringify(whose(row)))]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, own]) => {
      const types = [...groupBy(own, ({ type }) => type)].map(([type, same]) => ({ type, count: sum(same) }));
      types.sort((a, b) => b.count - a.count || compareText(a.type, b.type));
      return { ...whose(own[0]), count: sum(own), types };
    })
    .sort((a, b) => b.count - a.count);
}

export function bySource(people: readonly ChangeCount[]): Report['changesBySource'] {
  return reportSources.map((source) => ({
    source,
    count: sum(people.filter((each) => each.source === source)),
  }));
}
