import fc from 'fast-check';
import { compareText } from '../subject';
import { SortedGroups } from './sorted-groups';

it('keeps every snapshot as it was taken, while groups come, empty and come back', () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const change = fc.tuple(fc.constantFrom(...names), fc.constantFrom('x', 'y'), fc.boolean());
  fc.assert(
    fc.property(fc.array(fc.array(change), { maxLength: 30, size: 'max' }), (rounds) => {
      const groups = new SortedGroups(compareText);
      const model = Object.fromEntries(names.map((name) => [name, new Set()]));
      const taken = rounds.map((changes) => {
        for (const [name, item, present] of changes) {
          groups.update(name, item, present);
          model[name][present ? 'add' : 'delete'](item);
        }
        return { itemsOf: groups.snapshot(), expected: names.map((name) => [...model[name]].sort()) };
      });
      for (const { itemsOf, expected } of taken) expect(names.map(itemsOf)).toEqual(expected);
    }),
    { seed: 1 },
  );
});
