import fc from 'fast-check';
import { pageOf } from './cursor';

it('gives every item once and in order, whatever the size of a page', () => {
  const word = fc.constantFrom('', 'a', 'b', 'c', 'd', 'e');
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
      expect(seen).toEqual(items.toSorted());
    }),
    { seed: 1, numRuns: 500 },
  );
});
