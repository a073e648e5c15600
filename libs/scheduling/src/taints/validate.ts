import { keyProblem, parseCanonicalInteger, valueProblem } from '../labels/syntax';
import type { ClusterSettings, Reason, Taint, Toleration } from '../model';
import { reason } from '../reason';
import { formatToleration, isTaintEffect, sameTolerationIdentity } from './taint';

export interface FieldProblem {
  readonly index: number;
  /** The field to correct. The API server blames `operator` for a toleration's bad value, and so does this. */
  readonly field: 'key' | 'value' | 'effect' | 'operator';
  readonly reason: Reason;
}

type Checks = readonly (readonly [FieldProblem['field'], Reason | undefined])[];

export function validateTaints(taints: readonly Taint[]): FieldProblem[] {
  const seen = new Set<string>();
  return taints.flatMap(({ key, value = '', effect }, index) => {
    const identity = `${key}:${effect}`;
    const repeated = seen.has(identity);
    seen.add(identity);
    return problemsAt(index, [
      ['key', keyProblem(key)],
      ['value', valueProblem(value)],
      ['effect', effectProblem(effect)],
      ['key', repeated ? reason('taint_repeated', { key, effect }) : undefined],
    ]);
  });
}

export function validateTolerations(
  tolerations: readonly Toleration[],
  settings: Pick<ClusterSettings, 'comparisonOperators'>,
): FieldProblem[] {
  return tolerations.flatMap((toleration, index) => {
    const { key, operator, effect, tolerationSeconds } = toleration;
    const strayTimer = tolerationSeconds !== undefined && effect !== 'NoExecute';
    return problemsAt(index, [
      ['key', key ? keyProblem(key) : undefined],
      ['operator', !key && operator !== 'Exists' ? reason('toleration_empty_key_needs_exists') : undefined],
      ['operator', operatorProblem(toleration, settings.comparisonOperators)],
      ['effect', effect ? effectProblem(effect) : undefined],
      ['effect', strayTimer ? reason('toleration_seconds_need_no_execute') : undefined],
    ]);
  });
}

/** A stored pod may gain tolerations, reorder them and change their seconds, and nothing else. */
export function validatePodTolerationUpdate(
  before: readonly Toleration[],
  after: readonly Toleration[],
): Reason[] {
  return before
    .filter((old) => !after.some((kept) => sameTolerationIdentity(old, kept)))
    .map((old) => reason('pod_toleration_cannot_go', { toleration: formatToleration(old) }));
}

export function effectProblem(effect: string): Reason | undefined {
  if (effect === '') return reason('taint_effect_missing');
  return isTaintEffect(effect) ? undefined : reason('taint_effect_unsupported', { effect });
}

function operatorProblem(
  { operator = '', value = '' }: Toleration,
  comparisons: boolean,
): Reason | undefined {
  switch (operator) {
    case '':
    case 'Equal':
      return valueProblem(value);
    case 'Exists':
      return value === '' ? undefined : reason('toleration_exists_with_value', { value });
    case 'Gt':
    case 'Lt':
      if (!comparisons) return reason('toleration_comparison_off', { operator });
      return parseCanonicalInteger(value) === undefined
        ? reason('toleration_needs_integer', { operator, value })
        : undefined;
    default:
      return reason('toleration_operator_unsupported', { operator });
  }
}

function problemsAt(index: number, checks: Checks): FieldProblem[] {
  return checks.flatMap(([field, problem]) => (problem ? [{ index, field, reason: problem }] : []));
}
