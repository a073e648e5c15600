import { parseLabelSelector } from '../labels/parse-selector';
import type { Labels } from '../model';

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
  const labels = Object.entries(labelsRequiredBy(selector));
  const quoted = (text: string): string => JSON.stringify(text);
  const lines =
    labels.length === matchExpressions.length
      ? ['nodeSelector:', ...labels.map(([key, value]) => `  ${quoted(key)}: ${quoted(value)}`)]
      : [
          'affinity:',
          '  nodeAffinity:',
          '    requiredDuringSchedulingIgnoredDuringExecution:',
          '      nodeSelectorTerms:',
          '        - matchExpressions:',
          ...matchExpressions.flatMap(({ key, operator, values }) => [
            `            - key: ${quoted(key)}`,
            `              operator: ${operator}`,
            ...(values ? [`              values: [${values.map(quoted).join(', ')}]`] : []),
          ]),
        ];
  return `${lines.join('\n')}\n`;
}
