import { invalidInput } from '@taintdeck/platform';
import { closest } from 'fastest-levenshtein';

const longestName = 100;

export interface KnownNames {
  readonly here: readonly string[];
  /** Names that another part of the request takes, with the part, as in `the body`. */
  readonly elsewhere?: { readonly part: string; readonly names: readonly string[] };
}

/** What is not understood is never ignored: it may have been meant to hold a write back. */
export function refuseUnknownNames(
  given: Iterable<string>,
  { here, elsewhere }: KnownNames,
  at: readonly PropertyKey[] | string,
): void {
  const unknown = [...given].find((name) => !here.includes(name))?.slice(0, longestName);
  if (unknown === undefined) return;
  const known = [...here, ...(elsewhere?.names ?? [])];
  const nearest = known.length > 0 ? closest(unknown, known) : null;
  const where = nearest === null || here.includes(nearest) ? '' : `, in ${elsewhere?.part}`;
  const hint = nearest === null ? 'None is taken here.' : `The nearest known one is "${nearest}"${where}.`;
  throw invalidInput(at, `Unrecognized key: ${JSON.stringify(unknown)}. ${hint}`);
}
