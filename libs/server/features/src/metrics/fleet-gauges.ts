import { isSnapshot, madeUpPlans, type ClusterDirectory } from '@taintdeck/fleet';
import { findingRules } from '@taintdeck/scheduling';
import { Prisma, type Database } from '@taintdeck/store';
import { Gauge, Registry } from 'prom-client';
import { isMuted } from '../findings/finding-rows';

type Sample = readonly [labels: Record<string, string>, value: number];

type FindingLabels = Record<'cluster' | 'severity' | 'rule' | 'namespace' | 'pool_rule', string>;

const isReal = Prisma.sql`c.removed_at IS NULL AND c.source <> 'sample'`;
const isOpen = Prisma.sql`NOT cleared AND NOT ${isMuted}`;

/** Made afresh for each scrape, so that a removed cluster leaves no series behind. */
export async function fleetGauges(
  { prisma }: Database,
  directory: ClusterDirectory,
  now: Date,
): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, samples: readonly Sample[]): void => {
    const labelNames = Object.keys(samples[0]?.[0] ?? {});
    if (samples.length === 0) return;
    const metric = new Gauge({ name: `taintdeck_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, value] of samples) metric.set(labels, value);
  };

  const watched = (await directory.active()).filter((cluster) => !isSnapshot(cluster));
  gauge(
    'cluster_live',
    'Whether every readable kind of the cluster is loaded and followed.',
    watched.map(({ name, status }) => [{ cluster: name }, status === 'live' ? 1 : 0]),
  );
  gauge(
    'cluster_sync_age_seconds',
    'Time since the cluster was last known to be in step. Absent until its first sync.',
    watched.flatMap(({ name, observedAt }): Sample[] =>
      observedAt ? [[{ cluster: name }, Math.max(0, now.getTime() - observedAt.getTime()) / 1000]] : [],
    ),
  );
  gauge(
    'cluster_objects_set_aside',
    'Objects whose latest change the database refused, up to 20.',
    watched.map(({ name, health }) => [{ cluster: name }, health.setAside.length]),
  );
  gauge(
    'cluster_nodes',
    'Nodes in the cluster.',
    watched.map(({ name, health }) => [{ cluster: name }, health.nodeCount]),
  );
  gauge(
    'cluster_pods',
    'Pods in the cluster.',
    watched.map(({ name, health }) => [{ cluster: name }, health.podCount]),
  );

  const plans = await prisma.plan.groupBy({ by: ['status'], where: { NOT: madeUpPlans }, _count: true });
  // An alert on the growth of a series needs the series to have been there before.
  const alertedOn = { awaiting_approval: 0, applying: 0, paused: 0, failed: 0, partly_applied: 0 };
  const counts = { ...alertedOn, ...Object.fromEntries(plans.map(({ status, _count }) => [status, _count])) };
  gauge(
    'plans',
    'Plans by status.',
    Object.entries(counts).map(([status, count]) => [{ status }, count]),
  );

  const findings = await prisma.$queryRaw<(FindingLabels & { count: number })[]>`
    SELECT c.name AS cluster, severity, rule, COALESCE(namespace, '') AS namespace,
      COALESCE(pool_rule, '') AS pool_rule, count(*)::int
    FROM findings f JOIN clusters c ON c.id = f.cluster_id
    WHERE ${isReal} AND ${isOpen} GROUP BY 1, 2, 3, 4, 5`;
  gauge(
    'findings',
    'Findings that are not muted. The namespace is empty for a node.',
    findings.map(({ count, ...labels }) => [labels, count]),
  );

  // Zero only for a cluster that has been judged: for any other the answer is unknown.
  const byRule = await prisma.$queryRaw<{ cluster: string; rule: string; count: number }[]>`
    SELECT c.name AS cluster, r.rule, count(f.id)::int FROM judgements j JOIN clusters c ON c.id = j.cluster_id
    CROSS JOIN unnest(${Object.keys(findingRules)}::text[]) r (rule)
    LEFT JOIN findings f ON f.cluster_id = c.id AND f.rule = r.rule AND ${isOpen}
    WHERE ${isReal} GROUP BY 1, 2`;
  gauge(
    'findings_by_rule',
    'Findings that are not muted, by their rule, such as pending-pod.',
    byRule.map(({ count, ...labels }) => [labels, count]),
  );
  return registry;
}
