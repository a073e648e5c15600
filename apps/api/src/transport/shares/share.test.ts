import fc from 'fast-check';
import { Lane, longestWaitMs } from './lane';
import { laneSizes, Share, turnMs } from './share';

const { jest } = import.meta;

beforeEach(() => jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] }));
afterEach(() => jest.useRealTimers());

const settle = () => new Promise(setImmediate);

function visit(lane) {
  const visitor = { state: 'waiting' };
  lane.enter().then(
    (leave) => Object.assign(visitor, { state: 'in', leave: () => ((visitor.state = 'left'), leave()) }),
    (error) => (visitor.state = `${error.kind} ${error.reason.code}`),
  );
  return visitor;
}

const visits = (lane, count) => Array.from({ length: count }, () => visit(lane));
const statesOf = (visitors) => visitors.map(({ state }) => state);
const countIn = (visitors) => visitors.filter(({ state }) => state === 'in').length;
const refused = 'too-often too_many_requests';

it('lets visitors in by their order, and refuses those past the queue or its patience', async () => {
  const visitors = visits(new Lane({ atOnce: 1, waiting: 2 }), 4);
  await settle();
  expect(statesOf(visitors)).toEqual(['in', 'waiting', 'waiting', refused]);
  visitors[0].leave();
  visitors[0].leave();
  await jest.advanceTimersByTimeAsync(longestWaitMs);
  expect(statesOf(visitors)).toEqual(['left', 'in', refused, refused]);
});

it('never holds more than its size, and loses no place, whatever happens', async () => {
  const events = fc.array(fc.tuple(fc.constantFrom('come', 'come', 'leave', 'wait'), fc.nat(1)), {
    size: 'medium',
  });
  const property = fc.asyncProperty(events, async (happenings) => {
    const outer = new Lane({ atOnce: 3, waiting: 0 });
    const lanes = [0, 1].map(() => new Lane({ atOnce: 2, waiting: 2 }, outer));
    const visitors = [[], []];
    const inside = (list) => list.find(({ state }) => state === 'in');
    for (const [event, at] of happenings) {
      if (event === 'come') visitors[at].push(visit(lanes[at]));
      else if (event === 'leave') inside(visitors[at])?.leave();
      else jest.advanceTimersByTime(longestWaitMs / 2);
      await settle();
      expect(countIn(visitors[at])).toBeLessThanOrEqual(2);
      expect(countIn(visitors.flat())).toBeLessThanOrEqual(3);
    }
    for (; inside(visitors.flat()); await settle()) inside(visitors.flat()).leave();
    const later = [...visits(lanes[0], 4), visit(lanes[1])];
    await settle();
    expect(statesOf(later)).toEqual(['in', 'in', 'waiting', 'waiting', 'in']);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

it('gives any number of tokens twice the share of one, and one token never all of it', async () => {
  const person = new Share(2);
  const { atOnce } = laneSizes.requests;
  const [first, second, third] = [1, 2, 3].map(() => new Share(1, person).lanes.requests);
  const counts = [];
  for (const lane of [first, second, third]) {
    const visitors = visits(lane, 100);
    await settle();
    counts.push(countIn(visitors));
  }
  expect(counts).toEqual([atOnce, atOnce, 0]);
});

it.each([
  ['rests between the turns of a long queue', 30, 2],
  ['does not rest for as many requests as a browser sends', 6, 6],
])('%s', async (_name, count, expected) => {
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick', 'performance'] });
  const busy = jest.spyOn(performance, 'eventLoopUtilization').mockReturnValue({ active: 50 });
  const share = new Share();
  let done = 0;
  for (let at = 0; at < count; at++) share.inTurn(() => done++).catch(() => undefined);
  for (let round = 0; round < 20; round++) await settle();
  expect(done).toBe(expected);
  jest.advanceTimersByTime(100);
  await settle().then(settle);
  expect(done).toBe(Math.min(count, expected + 2));
  busy.mockRestore();
});

it('starts two pieces of work at a time, and does not hold the next for those that only wait', async () => {
  const share = new Share();
  let started = 0;
  for (let count = 0; count < 30; count++)
    share.inTurn(() => new Promise(() => started++)).catch(() => undefined);
  await settle();
  expect(started).toBe(2);
  await jest.advanceTimersByTimeAsync(turnMs);
  expect(started).toBe(4);
  await jest.advanceTimersByTimeAsync(longestWaitMs);
  expect(started).toBe(laneSizes.handlers.atOnce);
});
