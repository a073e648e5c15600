import { applyTolerationEdit } from '@taintdeck/scheduling';
import { listEdit, placeOfEffect } from './list-edit';

const [a, b, c] = ['a', 'b', 'c'].map((key) => ({ key, operator: 'Exists' }));

test('the list that was edited is replaced whole, in its new order', () => {
  expect(listEdit([a, b], [b, a], [a, b])).toEqual({ set: [b, a], base: [a, b] });
  expect(listEdit([a, b], [a, b], [a, b])).toBeNull();
});

test('a list that differs keeps the entries that the editor never showed', () => {
  const result = (base, edited, present) => applyTolerationEdit(present, listEdit(base, edited, present));
  expect(result([a], [b], [a, c])).toEqual([b, c]);
  expect(result([a, b], [b, a], [a, b, c])).toEqual([b, a, c]);
});

test('an entry behind a shorter timer for the same taint belongs before it', () => {
  const brief = { ...a, effect: 'NoExecute', tolerationSeconds: 30 };
  expect([0, 1, 2, 3].map((index) => placeOfEffect([b, brief, a, c], index))).toEqual([null, null, 1, null]);
});
