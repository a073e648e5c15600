import { longestList } from '../operations/long-lists';

interface Window {
  readonly listLimit?: number;
  readonly listOffset?: number;
}

/** Cuts the lists of one reply, which could otherwise name every pod of a fleet, and remembers what it left out. */
export class ListWindow {
  private readonly left = new Map<string, number>();

  constructor(private readonly window: Window = {}) {}

  get omitted(): { list: string; count: number }[] {
    return [...this.left].map(([list, count]) => ({ list, count }));
  }

  cut<Entry>(list: string, entries: readonly Entry[]): Entry[] {
    const { listLimit = longestList.ofImpact, listOffset = 0 } = this.window;
    const after = entries.length - listOffset - listLimit;
    if (after > 0) this.left.set(list, (this.left.get(list) ?? 0) + after);
    return entries.slice(listOffset, listOffset + listLimit);
  }

  /** Each of its fields that is a list. `unknown` stays whole, because it says why `complete` is false. */
  cutEach<Fields extends object>(fields: Fields): Fields {
    const entries = Object.entries(fields).map(([name, value]: [string, unknown]) => [
      name,
      Array.isArray(value) && name !== 'unknown' ? this.cut(name, value) : value,
    ]);
    return Object.fromEntries(entries) as Fields;
  }
}
