import {
  taintEffects,
  validateTaints,
  validateTolerations,
  type FieldProblem,
  type Reason,
  type Taint,
  type Toleration,
} from '@taintdeck/scheduling';
import { excerpt } from '../reading/manifest-error';
import {
  all,
  fields,
  identifier,
  integer,
  listOf,
  mapOf,
  oneOf,
  text,
  type Check,
  type Fields,
  type Inspection,
  type Path,
} from './checks';

/** `oneOf` has judged these already, and lets through what an API server has stored. */
const newerWords = new Set(['taint_effect_unsupported', 'toleration_operator_unsupported']);

const withoutNulls = (list: unknown): unknown[] =>
  (list as (Fields | null)[]).map((entry) =>
    Object.fromEntries(Object.entries(entry ?? {}).filter(([, value]) => value != null)),
  );

function refuse(reason: Reason, inspection: Inspection, ...below: Path): never {
  const params = Object.entries(reason.params).map(
    ([name, value]) => [name, typeof value === 'string' ? excerpt(value) : value] as const,
  );
  return inspection.refuse(`manifest_${reason.code}`, Object.fromEntries(params), ...below);
}

function refuseFirst(problems: readonly FieldProblem[], inspection: Inspection): void {
  const problem = problems.find(({ reason }) => !newerWords.has(reason.code));
  if (!problem) return;
  const { index, field, reason } = problem;
  refuse(reason, inspection, index, 'value' in reason.params ? 'value' : field);
}

/** A label's key and value follow the same rules as a taint's. */
export const labels: Check = all(mapOf(identifier), (map, inspection) => {
  if (inspection.stored) return;
  for (const [key, value] of Object.entries(map as Record<string, string | null>)) {
    const [problem] = validateTaints([{ key, value: value ?? '', effect: 'NoSchedule' }]);
    if (problem) refuse(problem.reason, inspection, key);
  }
});

const effect = oneOf(...taintEffects);

const taintsWith = (others: Record<string, Check>): Check =>
  all(
    listOf(fields({ key: text, value: text, effect, ...others }, { complete: true })),
    (list, inspection) => {
      const entries = withoutNulls(list) as Partial<Taint>[];
      refuseFirst(validateTaints(entries.map((taint) => ({ key: '', effect: '', ...taint }))), inspection);
    },
  );

export const taints = taintsWith({ timeAdded: text });

/** Cluster API's. */
export const machineTaints = taintsWith({ propagation: text });

const operator = oneOf('Equal', 'Exists', 'Gt', 'Lt');

export const tolerations: Check = all(
  listOf(
    fields({ key: text, operator, value: text, effect, tolerationSeconds: integer }, { complete: true }),
  ),
  (list, inspection) => {
    const entries = withoutNulls(list) as Toleration[];
    refuseFirst(validateTolerations(entries, { comparisonOperators: true }), inspection);
    const index = entries.findIndex((entry) => entry.operator === 'Gt' || entry.operator === 'Lt');
    if (index >= 0 && !inspection.comparisonOperators) inspection.note('manifest_comparison_off', {}, index);
  },
);
