import { isDeepStrictEqual } from 'node:util';
import {
  selectorKeys,
  selectorsOf,
  type ControllerRecord,
  type Labels,
  type Selectors,
  type Workload,
} from '@taintdeck/scheduling';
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

/** One for each of the workload's templates that now chooses its nodes differently. */
export function selectorDifferences(known: Workload, workload: Workload): (Difference & { own: boolean })[] {
  // Among several controllers, each is compared with itself, whichever stands for the owner.
  const several = Boolean(known.siblings ?? workload.siblings);
  const earlier = templatesOf(known);
  return templatesOf(workload).flatMap(({ name, selectors: after }, index) => {
    const before = (several ? earlier.find((one) => one.name === name) : earlier[0])?.selectors;
    if (!before || !after || isDeepStrictEqual(before, after)) return [];
    const keys = [...new Set([before, after].flatMap(selectorKeys))]
      .filter((key) => !isDeepStrictEqual(demandsOn(key, before), demandsOn(key, after)))
      .sort();
    return [{ before, after, keys, own: index === 0 }];
  });
}

function templatesOf({
  controller,
  spec,
  siblings = [],
}: Workload): { name: string; selectors?: Selectors }[] {
  const nameOf = (template: Pick<ControllerRecord, 'name'> & { kind: string }): string =>
    `${template.kind}/${template.name}`;
  return [
    { name: controller ? nameOf(controller) : '', selectors: selectorsOf(spec) },
    ...siblings.map(({ nodeSelector, requiredAffinity = null, ...sibling }) => ({
      name: nameOf(sibling),
      selectors: nodeSelector && { nodeSelector, requiredAffinity },
    })),
  ];
}

function demandsOn(key: string, { nodeSelector, requiredAffinity }: Selectors): unknown {
  const requirements = requiredAffinity?.flatMap(({ matchExpressions = [] }) => matchExpressions) ?? [];
  return [nodeSelector[key], requirements.filter((requirement) => requirement.key === key)];
}
