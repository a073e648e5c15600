import { sameValue } from '@taintdeck/scheduling';

export interface FieldChange {
  readonly field: string;
  readonly removed: readonly unknown[];
  readonly added: readonly unknown[];
}

type Values = Readonly<Record<string, unknown>>;

/** What differs, field by field. A value that is not a list counts as a list of one. */
export function changesBetween(before: Values, after: Values): FieldChange[] {
  return Object.keys(after)
    .map((field) => {
      const [was, is] = [[before[field]].flat(), [after[field]].flat()];
      return { field, removed: without(was, is), added: without(is, was) };
    })
    .filter(({ removed, added }) => removed.length + added.length > 0);
}

/** Does to `theirs` what was done to `base` to make `mine`. Lists are merged item by item. */
export function mergeEdits<Form extends Values>(base: Form, mine: Form, theirs: Form): Form {
  const edits = changesBetween(base, mine).map(({ field, removed, added }) => {
    const list: unknown = theirs[field];
    return [field, Array.isArray(list) ? [...without(list, removed), ...without(added, list)] : mine[field]];
  });
  return { ...theirs, ...Object.fromEntries(edits) } as Form;
}

function without(items: readonly unknown[], others: readonly unknown[]): unknown[] {
  // Through JSON, as they will be sent: a form leaves `undefined` where the server leaves nothing.
  const plain = (item: unknown): unknown => JSON.parse(JSON.stringify([item]));
  return items.filter((item) => !others.some((other) => sameValue(plain(item), plain(other))));
}
