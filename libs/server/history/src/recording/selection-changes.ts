import { isDeepStrictEqual } from 'node:util';
import { selectorKeys, selectorsOf, type Labels, type Selectors } from '@taintdeck/scheduling';
import type { ChangeDraft } from '../records/change-record';

type Difference = Pick<ChangeDraft, 'before' | 'after' | 'keys'>;

export function labelsAmong(labels: Labels, keys: ReadonlySet<string>): Labels {
  return Object.fromEntries(Object.entries(labels).filter(([key]) => keys.has(key)));
}

/** Null unless a label that is read has changed: agents rewrite the others all day. */
export function labelDifference(before: Labels, after: Labels, read: ReadonlySet<string>): Difference | null {
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const keys = [...read].filter((key) => was.get(key) !== is.get(key)).sort();
  return keys.length > 0
    ? { before: labelsAmong(before, read), after: labelsAmong(after, read), keys }
    : null;
}

/** Null too for a template of which release 0.1.0 stored no selectors. */
export function selectorDifference(was: Partial<Selectors>, is: Partial<Selectors>): Difference | null {
  if (!was.nodeSelector) return null;
  const [before, after] = [selectorsOf(was as Selectors), selectorsOf(is as Selectors)];
  if (isDeepStrictEqual(before, after)) return null;
  const keys = [...new Set([before, after].flatMap(selectorKeys))]
    .filter((key) => !isDeepStrictEqual(demandsOn(key, before), demandsOn(key, after)))
    .sort();
  return { before, after, keys };
}

function demandsOn(key: string, { nodeSelector, requiredAffinity }: Selectors): unknown {
  const requirements = requiredAffinity?.flatMap(({ matchExpressions = [] }) => matchExpressions) ?? [];
  return [nodeSelector[key], requirements.filter((requirement) => requirement.key === key)];
}
