import type { MovedRights } from '@taintdeck/contract';
import type { Labels } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import { storedGrants } from './check-grants';
import { appliesIn } from './cluster-scope';

/**
 * The grants and approval rules that begin and cease to apply to a cluster when its labels change.
 * @param awaitedLabels Until now, it matched every approval rule's selector.
 */
export async function rightsMovedBy(
  client: Transaction,
  name: string,
  before: Labels,
  after: Labels,
  awaitedLabels = false,
): Promise<{ readonly gained: MovedRights; readonly lost: MovedRights }> {
  const holders = await client.$queryRaw<{ type: string; name: string; grants: unknown }[]>`
    SELECT 'group' AS type, name, grants FROM user_groups
    UNION ALL SELECT 'user', name, grants FROM users
    UNION ALL SELECT 'token', name, grants FROM api_tokens WHERE revoked_at IS NULL AND expires_at > now()
    ORDER BY type, name`;
  const approvalRules = await client.approvalRule.findMany({ orderBy: { name: 'asc' } });
  type Scope = Parameters<typeof appliesIn>[0];
  const moved = (gained: boolean): MovedRights => {
    const moves = (then: Scope, now: Scope): boolean =>
      appliesIn(then, { name, labels: before }) !== gained &&
      appliesIn(now, { name, labels: after }) === gained;
    return {
      grants: holders.flatMap((holder) =>
        storedGrants(holder)
          .filter((grant) => moves(grant, grant))
          .map(({ role }) => ({ type: holder.type, name: holder.name, role })),
      ),
      approvalRules: approvalRules
        .filter((rule) => moves(awaitedLabels ? { clusters: rule.clusters } : rule, rule))
        .map((rule) => rule.name),
    };
  };
  return { gained: moved(true), lost: moved(false) };
}
