import { groupBy } from '../group-by';
import type { Requirement } from '../model';
import { meetsRequirement } from './match-labels';
import { parseLabelSelector } from './parse-selector';
import { parseInteger } from './syntax';

/** Whether any set of labels matches every one of these selectors. */
export function canAllMatch(...selectors: readonly (string | undefined)[]): boolean {
  const requirements = selectors.flatMap((text = '') => parseLabelSelector(text).matchExpressions ?? []);
  return [...groupBy(requirements, ({ key }) => key).values()].every((onKey) =>
    valuesToTry(onKey).some((value) => onKey.every((each) => meetsRequirement(each, value))),
  );
}

/** If some value meets the requirements, one of these does. */
export function valuesToTry(requirements: readonly Requirement[]): (string | undefined)[] {
  const named = requirements.flatMap(({ values = [] }) => values);
  // More zeros than any named value has: a number that no `notin` can rule out.
  const zeros = '0'.repeat(Math.max(0, ...named.map(({ length }) => length)));
  const numbers = named.flatMap((value) => (parseInteger(value) === undefined ? [] : BigInt(value) + 1n));
  return [undefined, ...named, ...[0n, ...numbers].map((number) => `${zeros}${number}`)];
}
