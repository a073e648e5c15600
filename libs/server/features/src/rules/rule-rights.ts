import { mayChangeTaint, namespaceScopeOf } from '@taintdeck/access';
import type { Actor } from '@taintdeck/platform';
import { effectsOfPattern, labelsRequiredBy, patternOf, type PoolRule } from '@taintdeck/scheduling';

/** Without the names of hidden clusters. Null when it names no others. */
export function ruleSeenBy(actor: Actor, rule: PoolRule): PoolRule | null {
  if (!rule.clusters) return rule;
  const clusters = rule.clusters.filter((name) => namespaceScopeOf(actor, name) !== null);
  return clusters.length > 0 ? { ...rule, clusters } : null;
}

/** A rule is the actor's to change if they could set its taint wherever it applies. */
export function mayChangeRule(actor: Actor, rule: PoolRule): boolean {
  const pattern = patternOf(rule);
  const nodeLabels = labelsRequiredBy(rule.selector ?? '');
  // Only a grant for every cluster covers the empty name.
  return (rule.clusters ?? ['']).every((cluster) =>
    effectsOfPattern(pattern).every(
      (effect) => mayChangeTaint(actor, { cluster, nodeLabels, key: pattern.key, effect }).allowed,
    ),
  );
}
