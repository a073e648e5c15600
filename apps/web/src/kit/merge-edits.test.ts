import fc from 'fast-check';
import { changesBetween, mergeEdits } from './merge-edits';

const form = fc.record({
  name: fc.constantFrom('', 'a', 'b'),
  tags: fc.shuffledSubarray(['w', 'x', 'y', 'z']),
});

it('keeps what I changed, and takes the rest from them', () => {
  fc.assert(
    fc.property(form, form, form, (base, mine, theirs) => {
      const merged = mergeEdits(base, mine, theirs);
      expect(merged.name).toBe(mine.name === base.name ? theirs.name : mine.name);
      const decides = (tag) => (mine.tags.includes(tag) === base.tags.includes(tag) ? theirs : mine);
      expect(merged.tags.toSorted()).toEqual([...'wxyz'].filter((tag) => decides(tag).tags.includes(tag)));
    }),
    { seed: 1 },
  );
});

it('does not restore a removed grant that the form has only rewritten', () => {
  const base = { grants: [{ role: 'editor', clusters: ['eu'] }] };
  const mine = { grants: [{ clusters: ['eu'], namespaces: undefined, role: 'editor' }, { role: 'auditor' }] };
  expect(mergeEdits(base, mine, { grants: [] })).toEqual({ grants: [{ role: 'auditor' }] });
});

it('names what came and went in each field', () => {
  expect(changesBetween({ a: 1, b: ['x', 'y'], c: null }, { a: 2, b: ['y'], c: null })).toEqual([
    { field: 'a', removed: [1], added: [2] },
    { field: 'b', removed: ['x'], added: [] },
  ]);
});
