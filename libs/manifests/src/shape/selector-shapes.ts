import { all, anything, fields, listOf, oneOf, text, type Check } from './checks';
import { labels } from './taint-shapes';

const valueCounts = new Map([
  ['In', 'some'],
  ['NotIn', 'some'],
  ['Exists', 'none'],
  ['DoesNotExist', 'none'],
  ['Gt', 'one'],
  ['Lt', 'one'],
]);

const suitableValues: Check = (value, inspection) => {
  const { operator, values } = value as { operator: string; values?: unknown[] | null };
  const count = values?.length ?? 0;
  const wanted = valueCounts.get(operator);
  if (
    (wanted === 'some' && count === 0) ||
    (wanted === 'none' && count > 0) ||
    (wanted === 'one' && count !== 1)
  ) {
    inspection.refuse('manifest_value_count', { operator, wanted }, 'values');
  }
};

const requirements = (key: Check, ...operators: string[]): Check =>
  listOf(
    all(
      fields(
        { key, operator: oneOf(...operators), values: listOf(text) },
        { complete: true, required: ['key', 'operator'] },
      ),
      suitableValues,
    ),
  );

export const labelSelector = fields(
  { matchLabels: labels, matchExpressions: requirements(text, 'In', 'NotIn', 'Exists', 'DoesNotExist') },
  { complete: true },
);

const term = fields(
  {
    matchExpressions: requirements(text, ...valueCounts.keys()),
    matchFields: requirements(oneOf('metadata.name'), 'In', 'NotIn'),
  },
  { complete: true },
);

const notEmpty: Check = (value, inspection) => {
  if ((value as unknown[]).length === 0) inspection.refuse('manifest_missing_field');
};

const nodeAffinity = fields(
  {
    requiredDuringSchedulingIgnoredDuringExecution: fields(
      { nodeSelectorTerms: all(listOf(term), notEmpty) },
      { complete: true, required: ['nodeSelectorTerms'] },
    ),
    preferredDuringSchedulingIgnoredDuringExecution: listOf(anything),
  },
  { complete: true },
);

export const affinity = fields(
  { nodeAffinity, podAffinity: anything, podAntiAffinity: anything },
  { complete: true },
);
