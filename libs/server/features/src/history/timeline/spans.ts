/** In milliseconds, from `from` until just before `to`. */
export interface Interval {
  readonly from: number;
  readonly to: number;
}

export interface Span extends Interval {
  readonly count: number;
}

/** How many of the intervals hold at each time. Spans shorter than `resolution` are joined, and keep their peak. */
export function spansOf(intervals: readonly Interval[], resolution: number): Span[] {
  const steps = new Map<number, number>();
  for (const { from, to } of intervals) {
    steps.set(from, (steps.get(from) ?? 0) + 1);
    steps.set(to, (steps.get(to) ?? 0) - 1);
  }
  const spans: Span[] = [];
  let [from, count] = [0, 0];
  for (const [to, step] of [...steps].filter(([, size]) => size !== 0).sort(([a], [b]) => a - b)) {
    const last = spans.at(-1);
    if (count > 0 && last && to - last.from <= resolution)
      spans[spans.length - 1] = { from: last.from, to, count: Math.max(count, last.count) };
    else if (count > 0) spans.push({ from, to, count });
    [from, count] = [to, count + step];
  }
  return spans;
}
