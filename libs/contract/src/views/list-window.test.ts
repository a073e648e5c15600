import { ListWindow } from './list-window';

it('bounds every list by default, keeps counts and doubts whole, and says what it left out', () => {
  const long = Array.from({ length: 150_000 }, (_, index) => index);
  const window = new ListWindow();
  const cut = window.cutEach({ evictions: long, unknown: long, outages: [1], count: 150_000 });
  expect([cut.evictions.length, cut.unknown.length, cut.outages, cut.count]).toEqual([
    10_000,
    150_000,
    [1],
    150_000,
  ]);
  expect(window.omitted).toEqual([{ list: 'evictions', count: 140_000 }]);
});
