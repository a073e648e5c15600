import type { VisibleCluster } from '@taintdeck/fleet';
import { Prisma } from '@taintdeck/store';

/** The condition on `changes` that keeps to these clusters, and to the namespaces visible in each. */
export function visibleChanges(clusters: readonly VisibleCluster[]): Prisma.Sql {
  const whole = clusters.filter(({ scope }) => scope.everything).map(({ id }) => id);
  const partial = clusters
    .filter(({ scope }) => !scope.everything)
    .map(({ id, scope }) => {
      const matches = scope.patternLists.map(
        (patterns) => Prisma.sql`namespace LIKE ANY(${patterns.map(likePattern)})`,
      );
      return Prisma.sql`(cluster_id = ${id} AND (namespace IS NULL OR ${Prisma.join(matches, ' AND ')}))`;
    });
  // Postgres reads an index in order for `=`, but not for `= ANY`.
  const among =
    whole.length === 1
      ? Prisma.sql`cluster_id = ${whole[0]}`
      : Prisma.sql`cluster_id = ANY(${whole}::text[])`;
  return Prisma.sql`(${Prisma.join([among, ...partial], ' OR ')})`;
}

export function likePattern(wildcard: string): string {
  return wildcard.replace(/[\\%_]/g, '\\$&').replaceAll('*', '%');
}
