import fc from 'fast-check';
import { compareCodeUnits, compareText } from './subject';

it.each([
  [['pool', 'pool-1', 'pool-1a', 'pool-2', 'pool-10', 'pool-10-2', 'pool-10-11', 'pool-a']],
  [['node-01', 'node-09', 'node-10', 'node-100']],
  [['ip-10-0-9-200', 'ip-10-0-12-7', 'ip-10-0-12-31']],
  [['2026-12-31T23:59:59Z', '2027-01-01T00:00:00Z', '2027-01-01T09:00:00Z', '2027-01-01T10:00:00Z']],
])('puts numbers in their order: %s', (names) => {
  expect(names.toReversed().sort(compareText)).toEqual(names);
});

it('is a total order, as cursors and binary searches need', () => {
  const text = fc.string({ unit: fc.constantFrom(...'019-:a节'), maxLength: 6 });
  const withLengths = (name) => name.replace(/\d+/g, (digits) => `${digits.length}${digits}`);
  fc.assert(
    fc.property(text, text, text, (prefix, a, b) => {
      const [first, second] = [prefix + a, prefix + b].map((name) => name.slice(0, 9));
      expect(compareText(first, second)).toBe(compareCodeUnits(withLengths(first), withLengths(second)));
    }),
    { seed: 1, numRuns: 5000 },
  );
});
