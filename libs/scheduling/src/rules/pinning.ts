import { parseLabelSelector } from '../labels/parse-selector';
import type { Labels } from '../model';
import { yamlSnippet } from '../yaml-snippet';

/** The labels that every node matching the selector is sure to have. */
export function labelsRequiredBy(selector: string): Labels {
  return Object.fromEntries(
    (parseLabelSelector(selector).matchExpressions ?? []).flatMap(({ key, operator, values = [] }) =>
      operator === 'In' && values.length === 1 ? values.map((value) => [key, value]) : [],
    ),
  );
}

/** The lines of a pod spec that keep its pods on the nodes matching the selector. */
export function pinningSnippet(selector: string): string {
  const { matchExpressions = [] } = parseLabelSelector(selector);
  const nodeSelector = labelsRequiredBy(selector);
  if (Object.keys(nodeSelector).length === matchExpressions.length) return yamlSnippet({ nodeSelector });
  const required = { nodeSelectorTerms: [{ matchExpressions }] };
  return yamlSnippet({
    affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: required } },
  });
}
