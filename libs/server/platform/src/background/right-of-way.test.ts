import { RightOfWay } from './right-of-way';

const { jest } = import.meta;

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function waitingOn(rightOfWay) {
  const state = { waiting: true };
  void Promise.resolve(rightOfWay.standAside()).then(() => (state.waiting = false));
  return state;
}

it('holds background work until the last read has ended', async () => {
  const rightOfWay = new RightOfWay();
  const [endFirst, endSecond] = [rightOfWay.begin(), rightOfWay.begin()];
  const work = waitingOn(rightOfWay);
  endFirst();
  endFirst();
  await jest.advanceTimersByTimeAsync(5);
  expect(work.waiting).toBe(true);
  endSecond();
  await jest.advanceTimersByTimeAsync(0);
  expect([work.waiting, rightOfWay.standAside()]).toEqual([false, undefined]);
});

it('does not wait for a read that lasts, such as a stream', async () => {
  const rightOfWay = new RightOfWay();
  rightOfWay.begin();
  const work = waitingOn(rightOfWay);
  await jest.advanceTimersByTimeAsync(30);
  expect([work.waiting, rightOfWay.standAside()]).toEqual([false, undefined]);
});

it('leaves background work most of the time when reads never pause', async () => {
  const rightOfWay = new RightOfWay();
  let work = { waiting: false };
  let workedMs = 0;
  for (let ms = 0; ms < 5000; ms++) {
    rightOfWay.begin();
    if (!work.waiting) work = waitingOn(rightOfWay);
    await jest.advanceTimersByTimeAsync(0);
    if (!work.waiting) workedMs++;
    await jest.advanceTimersByTimeAsync(1);
  }
  expect(workedMs / 5000).toBeCloseTo(0.7, 1);
});
