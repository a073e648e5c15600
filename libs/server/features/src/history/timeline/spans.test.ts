import fc from 'fast-check';
import { spansOf } from './spans';

const intervals = fc.array(
  fc
    .tuple(fc.nat(100), fc.integer({ min: 1, max: 40 }))
    .map(([from, length]) => ({ from, to: from + length })),
);
const holding = (list, time) => list.filter(({ from, to }) => from <= time && time < to);
const times = Array.from({ length: 141 }, (_, time) => time);

it('counts exactly the intervals that hold at each time', () => {
  fc.assert(
    fc.property(intervals, (given) => {
      const spans = spansOf(given, 0);
      expect(times.map((time) => holding(spans, time)[0]?.count ?? 0)).toEqual(
        times.map((time) => holding(given, time).length),
      );
    }),
    { seed: 1 },
  );
});

it('never hides an interval when it joins spans, and is exact wherever a span is long', () => {
  fc.assert(
    fc.property(intervals, (given) => {
      const spans = spansOf(given, 8);
      const wrong = times.filter((time) => {
        const [{ from, to, count } = { from: 0, to: Infinity, count: 0 }] = holding(spans, time);
        const truth = holding(given, time).length;
        return to - from > 8 ? count !== truth : count < truth;
      });
      expect(wrong).toEqual([]);
    }),
    { seed: 1 },
  );
});

it('draws a thousand flaps as a few spans', () => {
  const flaps = Array.from({ length: 1000 }, (_, index) => ({ from: index * 2, to: index * 2 + 1 }));
  expect(spansOf(flaps, 200)).toHaveLength(10);
});
