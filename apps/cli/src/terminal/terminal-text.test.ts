import { secondsIn } from '../input/parse-time';
import { table } from './table';
import { duration } from './wording';

it('lines up columns by the cells that a terminal gives each character', () => {
  const rows = ['内核升级', 'kernel', 'e\u0301', 'a\tb'].map((text) => [text, '|']);
  expect(table(rows).map((line) => line.join(''))).toEqual([
    '内核升级  |',
    'kernel    |',
    'e\u0301         |',
    'a\tb       |',
  ]);
});

it.each([
  [45, '45s'],
  [5400, '1h30m'],
  [86_401, '1d1s'],
  [400 * 86_400, '400d'],
])('writes %d seconds as %s, and reads that back', (seconds, text) => {
  expect([duration(seconds), secondsIn(text)]).toEqual([text, seconds]);
});

it.each(['90', '1h30x', '-1h', '0s', 'soon'])('refuses the time %s', (text) => {
  expect(() => secondsIn(text)).toThrow('such as 90s');
});
