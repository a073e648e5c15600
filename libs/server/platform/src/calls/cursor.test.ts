import { compareText } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { pageOf } from './cursor';

it('gives every item once and in order, whatever the size of a page', () => {
  const word = fc.constantFrom('', 'a', 'b', 'a2', 'a10', 'a02');
  const keys = fc.uniqueArray(fc.tuple(word, word), { selector: String });
  fc.assert(
    fc.property(keys, fc.integer({ min: 1, max: 6 }), (items, limit) => {
      const seen = [];
      let cursor;
      do {
        const page = pageOf(items, (key) => key, { limit, cursor });
        expect(page.items.length).toBeLessThanOrEqual(limit);
        seen.push(...page.items);
        cursor = page.nextCursor ?? undefined;
      } while (cursor);
      expect(seen).toEqual(items.toSorted((a, b) => compareText(a[0], b[0]) || compareText(a[1], b[1])));
    }),
    { seed: 1, numRuns: 500 },
  );
});
