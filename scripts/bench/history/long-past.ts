import { node, type Taintdeck } from '@taintdeck/lab';
import pg from 'pg';

const clusters = ['eu', 'us'];
const nodesPerCluster = 200;
const secondsApart = 30;

/**
 * One change every 30 s, going round the nodes: a larger count is a longer past of the same fleet.
 * The oldest twenty are all that the `rare` filters match, which is the worst case for a search from the newest.
 */
const steps = (count: number): string => `
  CREATE TEMPORARY VIEW steps AS
  SELECT i, c.id AS cluster_id, 'node-' || (i / 2 % ${nodesPerCluster}) AS name,
    l.baseline_at - (${count} - i) * interval '${secondsApart} seconds' AS at, l.baseline_at AS newest,
    CASE WHEN i < 20 THEN 'rare' ELSE 'pool-' || (i / 2 % 10) END AS pool,
    CASE WHEN i < 20 THEN 'rare' ELSE 'key-' || (i % 23) END AS key,
    CASE WHEN i < 20 THEN 'PreferNoSchedule' WHEN i % 7 = 0 THEN 'NoExecute' ELSE 'NoSchedule' END AS effect,
    CASE WHEN i < 20 THEN 'rare' WHEN i % 3 = 0 THEN 'user-' || (i % 11) END AS actor
  FROM generate_series(0, ${count - 1}) i
  JOIN clusters c ON c.name = (ARRAY['eu', 'us'])[i % 2 + 1] JOIN cluster_leases l ON l.cluster_id = c.id`;

const taintsOfStep = `jsonb_build_array(jsonb_build_object('key', key, 'effect', effect))`;

const changes = `
  INSERT INTO changes (id, cluster_id, sequence, type, subject_kind, name, pool, before, after, keys, effects, at,
    actor_type, actor_name, hash)
  SELECT 'change-' || i, cluster_id, 2 * i + 10, 'taints', 'Node', name, pool, '[]', ${taintsOfStep}, ARRAY[key],
    ARRAY[effect], at, CASE WHEN i < 20 THEN 'token' WHEN actor IS NULL THEN 'external' ELSE 'user' END, actor, ''
  FROM steps ORDER BY i;
  INSERT INTO changes (id, cluster_id, sequence, type, subject_kind, name, keys, effects, at, actor_type, actor_name,
    refers_to, hash)
  SELECT 'attribution-' || i, cluster_id, 2 * i + 11, 'attribution', 'Node', name, '{}', '{}', at, 'external',
    'kubernetes-user', 'change-' || i, ''
  FROM steps WHERE actor IS NULL AND i % 5 = 0`;

const versions = `
  INSERT INTO object_versions (cluster_id, category, subject, data, valid_from, valid_to)
  SELECT s.cluster_id, 'Node', v.subject, jsonb_set(v.data, '{taints}', ${taintsOfStep}), at,
    LEAST(at + interval '${secondsApart * nodesPerCluster * clusters.length} seconds', newest)
  FROM steps s JOIN object_versions v ON v.cluster_id = s.cluster_id AND v.data->>'name' = s.name ORDER BY i`;

const cilium = `'[{"key": "node.cilium.io/agent-not-ready", "effect": "NoSchedule"}]'::jsonb`;
const disrupted = `'[{"key": "karpenter.sh/disrupted", "effect": "NoSchedule"}]'::jsonb`;

/** A week in which a thousand nodes a day join, start, and are taken away an hour later. */
const autoscaling = `
  INSERT INTO changes (id, cluster_id, sequence, type, subject_kind, name, pool, before, after, keys, effects, at,
    actor_type, hash)
  SELECT 'churn-' || i || '-' || step, c.id, 4 * i + step + 10, type, 'Node', 'spot-' || i, 'spot', before, after,
    ARRAY[(before || after) -> 0 ->> 'key'], '{NoSchedule}',
    now() - interval '1 day' * (7100 - i) / 1000 + interval '1 minute' * minutes, 'external', ''
  FROM generate_series(0, 6999) i, clusters c, (VALUES
    (0, 0, 'node-added', '[]', ${cilium}), (1, 1, 'taints', ${cilium}, '[]'),
    (2, 60, 'taints', '[]', ${disrupted}), (3, 62, 'node-removed', ${disrupted}, '[]')
  ) life (step, minutes, type, before, after) WHERE c.name = 'eu'`;

export async function seedAutoscaling(server: Taintdeck, databaseUrl: string): Promise<void> {
  await uploadClusters(server);
  await onDatabase(databaseUrl, async (client) => {
    for (const statement of [autoscaling, 'VACUUM ANALYZE']) await client.query(statement);
  });
}

/** Gives a new server a past of `count` changes, written straight to its database. Returns when that past begins. */
export async function seedPast(server: Taintdeck, databaseUrl: string, count: number): Promise<number> {
  await uploadClusters(server);
  await onDatabase(databaseUrl, async (client) => {
    // Building an index afterwards is many times faster than growing it.
    const { rows: indexes } = await client.query<{ indexname: string; indexdef: string }>(
      `SELECT indexname, indexdef FROM pg_indexes
       WHERE tablename IN ('changes', 'object_versions') AND indexdef NOT LIKE 'CREATE UNIQUE%'`,
    );
    const statements = [
      `SET maintenance_work_mem = '512MB'`,
      ...indexes.map(({ indexname }) => `DROP INDEX "${indexname}"`),
      steps(count),
      changes,
      versions,
      `UPDATE cluster_leases SET baseline_at = baseline_at - interval '${count * secondsApart} seconds'`,
      ...indexes.map(({ indexdef }) => indexdef),
      'VACUUM ANALYZE',
    ];
    for (const statement of statements) await client.query(statement);
  });
  return Date.now() - count * secondsApart * 1000;
}

async function uploadClusters(server: Taintdeck): Promise<void> {
  const items = Array.from({ length: nodesPerCluster }, (_, index) =>
    node(`node-${index}`, { labels: { pool: `pool-${index % 10}` } }),
  );
  for (const name of clusters)
    await server.call(
      'PUT',
      `/clusters/${name}/snapshot`,
      JSON.stringify({ kind: 'List', apiVersion: 'v1', items }),
    );
}

async function onDatabase(url: string, work: (client: pg.Client) => Promise<void>): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await work(client).finally(() => client.end());
}
