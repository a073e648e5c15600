import {
  all,
  anything,
  fields,
  isObject,
  listOf,
  oneOf,
  positive,
  text,
  unlessStored,
  type Check,
} from './checks';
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

export const nodeSelector = fields(
  { nodeSelectorTerms: all(listOf(term), notEmpty) },
  { complete: true, required: ['nodeSelectorTerms'] },
);

const requiredOrPreferred = (required: Check): Check =>
  fields(
    {
      requiredDuringSchedulingIgnoredDuringExecution: required,
      preferredDuringSchedulingIgnoredDuringExecution: listOf(anything),
    },
    { complete: true },
  );

export const nodeAffinity = requiredOrPreferred(nodeSelector);

export const podAffinity = requiredOrPreferred(
  listOf(
    fields(
      {
        labelSelector,
        topologyKey: text,
        namespaces: listOf(text),
        namespaceSelector: labelSelector,
        matchLabelKeys: listOf(text),
        mismatchLabelKeys: listOf(text),
      },
      { complete: true, required: ['topologyKey'] },
    ),
  ),
);

export const affinity = fields(
  { nodeAffinity, podAffinity, podAntiAffinity: podAffinity },
  { complete: true },
);

const inclusionPolicy = oneOf('Honor', 'Ignore');

const hardSpread = fields(
  {
    maxSkew: positive,
    topologyKey: text,
    whenUnsatisfiable: oneOf('DoNotSchedule', 'ScheduleAnyway'),
    // Older API servers stored invalid selectors here.
    labelSelector: unlessStored(labelSelector),
    minDomains: positive,
    matchLabelKeys: listOf(text),
    nodeAffinityPolicy: inclusionPolicy,
    nodeTaintsPolicy: inclusionPolicy,
  },
  { complete: true, required: ['maxSkew', 'topologyKey', 'whenUnsatisfiable'] },
);

export const topologySpreadConstraints = listOf((value, inspection) => {
  if (!isObject(value) || value.whenUnsatisfiable !== 'ScheduleAnyway') hardSpread(value, inspection);
});

/** Karpenter's, which have two more operators and a `minValues`. */
export const poolRequirements = listOf(
  fields(
    {
      key: text,
      operator: oneOf(...valueCounts.keys(), 'Gte', 'Lte'),
      values: listOf(text),
      minValues: positive,
    },
    { complete: true, required: ['key', 'operator'] },
  ),
);
