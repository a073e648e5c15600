import type { Reason } from '../model';
import { reason } from '../reason';

const namePattern = /^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/;
const dnsLabelPattern = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const longestName = 63;
const longestPrefix = 253;
const int64Limit = 2n ** 63n;

/** Why this is not a valid key for a label, taint or toleration. */
export function keyProblem(key: string): Reason | undefined {
  if (key === '') return reason('key_empty');
  const parts = key.split('/');
  if (parts.length > 2) return reason('key_many_slashes', { key });
  const name = parts.pop() ?? '';
  const [prefix] = parts;
  if (prefix !== undefined) {
    if (prefix.length > longestPrefix) return reason('key_prefix_too_long', { key, length: prefix.length });
    if (!prefix.split('.').every((label) => dnsLabelPattern.test(label))) {
      return reason('key_prefix_malformed', { key });
    }
  }
  if (name.length > longestName) return reason('key_name_too_long', { key, length: name.length });
  return namePattern.test(name) ? undefined : reason('key_name_malformed', { key });
}

export function valueProblem(value: string): Reason | undefined {
  if (value.length > longestName) return reason('value_too_long', { value, length: value.length });
  return value === '' || namePattern.test(value) ? undefined : reason('value_malformed', { value });
}

/** An int64 as label selectors read it: a sign and leading zeros are fine. */
export function parseInteger(text: string): bigint | undefined {
  if (!/^[+-]?[0-9]+$/.test(text)) return undefined;
  const number = BigInt(text);
  return number >= -int64Limit && number < int64Limit ? number : undefined;
}

/** An int64 as Gt and Lt tolerations read it: only in its one plain spelling. */
export function parseCanonicalInteger(text: string): bigint | undefined {
  return /^(0|-?[1-9][0-9]*)$/.test(text) ? parseInteger(text) : undefined;
}
