import { log } from '../errors/log';
import { Loop } from './loop';

const { jest } = import.meta;

beforeEach(() => jest.useFakeTimers({ now: 0 }));
afterEach(() => jest.useRealTimers());

function started(work = async (_loop, _round) => undefined) {
  const rounds = [];
  const loop = new Loop('Testing', 60_000, () => work(loop, rounds.push(Date.now())));
  loop.start();
  return { loop, rounds };
}

it('answers many wakes with one round, at the earliest time asked for', async () => {
  const { loop, rounds } = started();
  await jest.advanceTimersByTimeAsync(100);
  for (const withinMs of [900, 400, Infinity, 700]) loop.wake(withinMs);
  await jest.advanceTimersByTimeAsync(61_000);
  expect(rounds).toEqual([0, 500, 60_500]);
});

it('keeps a wake that comes during a round, without overlapping it', async () => {
  const { loop, rounds } = started(() => new Promise((resolve) => setTimeout(resolve, 1000)));
  loop.wake(1500);
  await jest.advanceTimersByTimeAsync(1600);
  loop.wake();
  await jest.advanceTimersByTimeAsync(800);
  expect(rounds).toEqual([0, 1500]);
  await jest.advanceTimersByTimeAsync(30_000);
  expect(rounds).toHaveLength(3);
});

it('tries failed work again long before its interval, and logs the failure once', async () => {
  const logged = jest.spyOn(log, 'error').mockReturnValue();
  const { rounds } = started(async (_loop, round) => {
    if (round < 8) throw new Error('down');
  });
  await jest.advanceTimersByTimeAsync(60_000);
  expect(rounds).toEqual([0, 250, 750, 1750, 3750, 7750, 12_750, 17_750]);
  expect(logged).toHaveBeenCalledTimes(1);
});

it('stops without waiting for its interval', async () => {
  const { loop, rounds } = started();
  await Promise.all([loop.stop(), jest.advanceTimersByTimeAsync(1)]);
  expect([rounds, jest.getTimerCount()]).toEqual([[0], 0]);
});
