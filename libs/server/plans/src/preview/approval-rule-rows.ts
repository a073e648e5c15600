import { appliesIn } from '@taintdeck/access';
import { readIdentities } from '@taintdeck/fleet';
import type { Labels } from '@taintdeck/scheduling';
import type { rows, Transaction } from '@taintdeck/store';

export interface ApprovalScope extends Pick<rows.ApprovalRule, 'clusters' | 'clusterSelector'> {
  /** What must be no way around it: the other names of its clusters, and clusters that await their labels. */
  readonly alsoHoldsIn?: readonly string[];
}

export function approvalHoldsIn(
  rule: ApprovalScope,
  cluster: { readonly name: string; readonly labels: Labels },
): boolean {
  return appliesIn(rule, cluster) || (rule.alsoHoldsIn?.includes(cluster.name) ?? false);
}

/** By name. */
export async function readApprovalRules(client: Transaction): Promise<(rows.ApprovalRule & ApprovalScope)[]> {
  const rules = await client.approvalRule.findMany({ orderBy: [{ name: 'asc' }, { id: 'asc' }] });
  if (rules.length === 0) return [];
  const clusters = [...(await readIdentities(client)).values()];
  return rules.map((rule) => ({
    ...rule,
    alsoHoldsIn: clusters.flatMap((cluster) => {
      // Labels that nobody has given yet could be the ones that the rule selects.
      const scope = cluster.awaitsLabels ? { clusters: rule.clusters } : rule;
      if (!appliesIn(scope, cluster)) return [];
      return cluster.awaitsLabels || cluster.sameAs.length > 0 ? [cluster.name, ...cluster.sameAs] : [];
    }),
  }));
}
