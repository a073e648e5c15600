import fc from 'fast-check';
import { isTimeZone, openingAt } from './window';

const everyDay = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

function opening(text, instant) {
  const [days, start, end, timeZone] = text.split(' ');
  const { opens, closes } = openingAt({ days: days.split(','), start, end, timeZone }, new Date(instant));
  return [opens, closes].map((each) => each.toISOString().slice(5, 16)).join(' ');
}

it.each([
  ['is open', 'sat 02:00 06:00 Europe/Berlin', '2027-01-09T01:00Z', '01-09T01:00 01-09T05:00'],
  ['has just closed', 'sat 02:00 06:00 Europe/Berlin', '2027-01-09T05:00Z', '01-16T01:00 01-16T05:00'],
  ['is in summer time', 'sat 02:00 06:00 Europe/Berlin', '2027-07-01T00:00Z', '07-03T00:00 07-03T04:00'],
  ['runs past midnight', 'fri 22:00 04:00 Asia/Shanghai', '2027-01-08T19:00Z', '01-08T14:00 01-08T20:00'],
  ['lasts all day', 'sat 00:00 00:00 UTC', '2027-01-09T23:59Z', '01-09T00:00 01-10T00:00'],
  [
    'loses an hour in spring',
    'sun 01:00 05:00 Europe/Berlin',
    '2027-03-27T12:00Z',
    '03-28T00:00 03-28T03:00',
  ],
  [
    'opens at a time that is skipped',
    'sun 02:30 05:00 Europe/Berlin',
    '2027-03-27T12:00Z',
    '03-28T01:30 03-28T03:00',
  ],
  ['is skipped altogether', 'sun 02:00 03:00 Europe/Berlin', '2027-03-27T12:00Z', '04-04T00:00 04-04T01:00'],
  [
    'gains an hour in autumn',
    'sun 01:00 05:00 Europe/Berlin',
    '2027-10-30T12:00Z',
    '10-30T23:00 10-31T04:00',
  ],
])('a window that %s', (_what, window, instant, expected) => {
  expect(opening(window, instant)).toBe(expected);
});

it('has one opening for every instant up to its close, on one of its days', () => {
  const time = fc
    .tuple(fc.nat(23), fc.constantFrom('00', '30'))
    .map(([hour, minute]) => `${String(hour).padStart(2, '0')}:${minute}`);
  const window = fc.record({
    days: fc.subarray(everyDay, { minLength: 1 }),
    start: time,
    end: time,
    timeZone: fc.constantFrom(
      'UTC',
      'America/New_York',
      'Australia/Lord_Howe',
      'America/Santiago',
      'Asia/Kathmandu',
    ),
  });
  const instant = fc.date({ min: new Date('2027-01-01'), max: new Date('2028-01-01'), noInvalidDate: true });
  fc.assert(
    fc.property(window, fc.noBias(instant), (one, now) => {
      const found = openingAt(one, now);
      const day = found.opens.toLocaleDateString('en', { weekday: 'short', timeZone: one.timeZone });
      expect([found.closes > now, one.days.includes(day.toLowerCase())]).toEqual([true, true]);
      expect(openingAt(one, new Date(found.closes.getTime() - 1))).toEqual(found);
    }),
    { seed: 16, numRuns: 300 },
  );
});

it('knows a time zone by its IANA name', () => {
  expect(['Europe/Berlin', 'UTC', 'Berlin', 'local', ''].map(isTimeZone)).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});
