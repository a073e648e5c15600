import fc from 'fast-check';
import { encodeCursor, pageAcrossClusters, pageOf } from './cursor';

it('pages the lists of many clusters as it would one list of them all', () => {
  const word = fc.constantFrom('', 'a', 'b', 'c', 'd', 'e');
  const fleet = fc.uniqueArray(fc.tuple(word.filter(Boolean), fc.uniqueArray(word)), {
    selector: ([name]) => name,
  });
  const cursor = fc.option(fc.array(word, { maxLength: 2 }).map(encodeCursor), { nil: undefined });
  fc.assert(
    fc.property(fleet, fc.integer({ min: 1, max: 6 }), cursor, (clusters, limit, cursor) => {
      const lists = clusters.map(([cluster, names]) => names.map((name) => ({ cluster, name })));
      const all = lists.flat();
      expect(pageAcrossClusters(lists, ({ name }) => [name], { limit, cursor })).toEqual({
        ...pageOf(all, ({ cluster, name }) => [cluster, name], { limit, cursor }),
        total: all.length,
      });
    }),
    { seed: 1, numRuns: 500 },
  );
});
