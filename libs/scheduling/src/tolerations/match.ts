import { parseCanonicalInteger } from '../labels/syntax';
import {
  type ClusterSettings,
  defaultClusterSettings,
  type Reason,
  type Taint,
  type Toleration,
} from '../model';
import { reason } from '../reason';

export type MatchSettings = Pick<ClusterSettings, 'comparisonOperators'>;

export function tolerates(
  toleration: Toleration,
  taint: Taint,
  settings: MatchSettings = defaultClusterSettings,
): boolean {
  return (
    keyFits(toleration, taint) && effectFits(toleration, taint) && !valueMismatch(toleration, taint, settings)
  );
}

/** The first field that fails, named in `params.field`; undefined when the toleration matches. */
export function whyNotTolerated(
  toleration: Toleration,
  taint: Taint,
  settings: MatchSettings = defaultClusterSettings,
): Reason | undefined {
  const compared = (code: string, field: 'key' | 'effect' | 'value'): Reason =>
    reason(code, { field, wanted: toleration[field] ?? '', actual: taint[field] ?? '' });
  if (!keyFits(toleration, taint)) return compared('mismatch_key', 'key');
  if (!effectFits(toleration, taint)) return compared('mismatch_effect', 'effect');
  const code = valueMismatch(toleration, taint, settings);
  if (code === 'mismatch_operator_unknown' || code === 'mismatch_comparison_off') {
    return reason(code, { field: 'operator', operator: toleration.operator ?? '' });
  }
  return code ? compared(code, 'value') : undefined;
}

function keyFits({ key }: Toleration, taint: Taint): boolean {
  return !key || key === taint.key;
}

function effectFits({ effect }: Toleration, taint: Taint): boolean {
  return !effect || effect === taint.effect;
}

function valueMismatch(toleration: Toleration, taint: Taint, settings: MatchSettings): string | undefined {
  const { operator = '', value: wanted = '' } = toleration;
  const actual = taint.value ?? '';
  switch (operator) {
    case 'Exists':
      return undefined;
    case '':
    case 'Equal':
      if (wanted === actual) return undefined;
      return wanted === '' ? 'mismatch_empty_value' : 'mismatch_value';
    case 'Gt':
    case 'Lt': {
      if (!settings.comparisonOperators) return 'mismatch_comparison_off';
      const bound = parseCanonicalInteger(wanted);
      const number = parseCanonicalInteger(actual);
      if (bound === undefined || number === undefined) return 'mismatch_not_integer';
      if (operator === 'Gt') return number > bound ? undefined : 'mismatch_not_greater';
      return number < bound ? undefined : 'mismatch_not_less';
    }
    default:
      return 'mismatch_operator_unknown';
  }
}

/** The narrowest toleration of a taint. */
export function tolerationOf({ key, value, effect }: Taint): Toleration {
  return { key, operator: 'Equal', ...(value ? { value } : {}), effect };
}
