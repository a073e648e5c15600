import fc from 'fast-check';
import { isStorable, storableJson } from './storable';

const hostile = fc.string({
  unit: fc.constantFrom('\\', 'u', '0', 'd', '8', '\0', '\ud800', '\udc00', '污', '"'),
});

describe('text for Postgres', () => {
  it('loses only what Postgres would refuse', () => {
    fc.assert(
      fc.property(hostile, (text) => {
        const stored = JSON.parse(storableJson(text));
        expect(isStorable(stored)).toBe(true);
        expect(stored).toBe(text.toWellFormed().replaceAll('\0', '\ufffd'));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('keeps text that only looks like an escape', () => {
    expect(JSON.parse(storableJson('\\u0000'))).toBe('\\u0000');
  });
});
