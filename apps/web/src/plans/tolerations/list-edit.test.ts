import { listEdit, placeOfEffect } from './list-edit';

const [a, b, c] = ['a', 'b', 'c'].map((key) => ({ key, operator: 'Exists' }));

test('the list that was edited is replaced whole, in its new order', () => {
  expect(listEdit([a, b], [b, a], [a, b])).toEqual({ set: [b, a] });
  expect(listEdit([a, b], [a, b], [a, b])).toBeNull();
});

test('a list that differs keeps the entries that the editor never showed', () => {
  expect(listEdit([a], [b], [a, c])).toEqual({ add: [b], remove: [a] });
  expect(listEdit([a, b], [b, a], [a, b, c])).toBeNull();
});

test('an entry behind a shorter timer for the same taint belongs before it', () => {
  const brief = { ...a, effect: 'NoExecute', tolerationSeconds: 30 };
  expect([0, 1, 2, 3].map((index) => placeOfEffect([b, brief, a, c], index))).toEqual([null, null, 1, null]);
});
