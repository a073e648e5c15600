import fc from 'fast-check';
import { matchesLabelSelector, parseLabelSelector } from '../index';
import { refusal } from '../records.test-kit';
import { formatRequirement } from './match-labels';

describe('a label selector', () => {
  it.each([
    ['', true],
    ['pool=gpu', true],
    [' pool == gpu , example.com/size > 7 ', true],
    ['example.com/size<8', false],
    ['pool=gpu,pool=cpu', false],
    ['zone!=a', true],
    ['pool in (cpu, gpu)', true],
    ['pool notin (gpu)', false],
    ['empty=', true],
    ['empty in ()', true],
    ['zone=', false],
    ['pool,!zone', true],
    ['constructor', false],
    ['in in (in)', false],
  ])('"%s" gives %s', (text, expected) => {
    const labels = { pool: 'gpu', 'example.com/size': '08', empty: '' };
    expect(matchesLabelSelector(parseLabelSelector(text), labels)).toBe(expected);
  });

  it.each([
    ['pool=gpu,', 'label_selector_ends_early'],
    ['pool in (a', 'label_selector_ends_early'],
    ['pool in a', 'label_selector_unexpected'],
    ['pool gpu', 'label_selector_unexpected'],
    ['!pool=gpu', 'label_selector_unexpected'],
    ['=gpu', 'label_selector_unexpected'],
    ['pool=gpu*', 'value_malformed'],
    ['pool:gpu', 'key_name_malformed'],
    ['size>big', 'label_selector_needs_integer'],
  ])('refuses "%s"', (text, code) => {
    expect(refusal(() => parseLabelSelector(text))).toBe(code);
  });

  it('is either refused with a reason or prints back to itself', () => {
    const piece = fc.constantFrom('a', 'a', '1', '=', '!', '!=', '>', ',', ' in ', ' notin (', '(', ')', ' ');
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
        if (refusal(() => parseLabelSelector(pieces.join('')))) return;
        const parsed = parseLabelSelector(pieces.join(''));
        expect(parseLabelSelector(parsed.matchExpressions.map(formatRequirement).join())).toEqual(parsed);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});
