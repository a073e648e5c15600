import { batchesAround, batchesOf, shownPhase } from './batches';

const run = (nodes, size) =>
  batchesOf(Array.from({ length: nodes }, (_, index) => ({ wave: Math.floor(index / size) })));
const ends = (batches) => [batches[0].wave, batches.at(-1).wave];

test('a long run is folded around its present batch, however large that is', () => {
  expect(ends(batchesAround(run(30, 3), 7))).toEqual([0, 9]);
  expect(ends(batchesAround(run(500, 5), 40))).toEqual([39, 50]);
  expect(ends(batchesAround(run(500, 100), 3))).toEqual([2, 3]);
});

test('a node that was skipped, failed or holds the plan up is not shown by its phase', () => {
  const step = (phase, status, name = 'a') => ({ cluster: 'eu', subject: { name }, phase, status });
  const paused = { pausedAt: { cluster: 'eu', name: 'b' } };
  expect(
    [
      step('done', 'applied'),
      { ...step('done', 'applied'), reason: { code: 'step_stays_closed' } },
      step('done', 'skipped'),
      step('done', 'failed'),
      step('emptying', 'pending'),
      step('emptying', 'pending', 'b'),
    ].map((one) => shownPhase(one, paused)),
  ).toEqual(['done', 'closed', 'skipped', 'failed', 'emptying', 'stuck']);
});
