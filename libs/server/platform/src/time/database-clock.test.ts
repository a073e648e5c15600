import { DatabaseClock } from './database-clock';

const { jest } = import.meta;
const minutes = 60_000;

beforeEach(() => jest.useFakeTimers({ now: Date.parse('2027-01-01T12:10:00Z') }));
afterEach(() => jest.useRealTimers());

function clockOfDatabaseAt(time) {
  const database = { offsetMs: Date.parse(time) - performance.now(), replyMs: 0 };
  const $queryRaw = async () => {
    const now = new Date(performance.now() + database.offsetMs);
    jest.advanceTimersByTime(database.replyMs);
    return [{ now }];
  };
  return { database, clock: new DatabaseClock({ embedded: null, prisma: { $queryRaw } }) };
}

it("keeps the database's time when this machine's is wrong, or jumps", async () => {
  const { clock } = clockOfDatabaseAt('2027-01-01T12:00:00Z');
  await clock.adjust();
  jest.advanceTimersByTime(1000);
  jest.setSystemTime(Date.now() + 60 * minutes);
  expect(clock.now().toISOString()).toBe('2027-01-01T12:00:01.000Z');
});

it('is not put back by a slow answer', async () => {
  const { clock, database } = clockOfDatabaseAt('2027-01-01T12:00:00Z');
  await clock.adjust();
  database.replyMs = 5000;
  await clock.adjust();
  expect(clock.now().toISOString()).toBe('2027-01-01T12:00:05.000Z');
});

it.each([-minutes, minutes])("follows a correction of the database's clock by %i ms", async (change) => {
  const { clock, database } = clockOfDatabaseAt('2027-01-01T12:00:00Z');
  await clock.adjust();
  database.offsetMs += change;
  await clock.adjust();
  expect(Math.abs(clock.now() - Date.parse('2027-01-01T12:00:00Z') - change)).toBeLessThanOrEqual(1);
});
