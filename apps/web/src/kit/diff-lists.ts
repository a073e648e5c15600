export interface DiffLine<Item> {
  readonly step: 'kept' | 'added' | 'removed';
  readonly item: Item;
}

/** The fewest removals and additions that turn one list into the other. A moved item is one of each. */
export function diffLists<Item>(
  before: readonly Item[],
  after: readonly Item[],
  textOf: (item: Item) => string,
): DiffLine<Item>[] {
  const [old, next] = [before.map(textOf), after.map(textOf)];
  const width = next.length + 1;
  const lengths = new Uint32Array((old.length + 1) * width);
  const common = (i: number, j: number): number => lengths[i * width + j] ?? 0;
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = next.length - 1; j >= 0; j--) {
      lengths[i * width + j] =
        old[i] === next[j] ? common(i + 1, j + 1) + 1 : Math.max(common(i + 1, j), common(i, j + 1));
    }
  }
  const lines: DiffLine<Item>[] = [];
  let [i, j] = [0, 0];
  while (i < old.length || j < next.length) {
    if (old[i] === next[j]) {
      lines.push({ step: 'kept', item: after[j++] as Item });
      i++;
    } else if (j === next.length || (i < old.length && common(i + 1, j) >= common(i, j + 1))) {
      lines.push({ step: 'removed', item: before[i++] as Item });
    } else {
      lines.push({ step: 'added', item: after[j++] as Item });
    }
  }
  return lines;
}
