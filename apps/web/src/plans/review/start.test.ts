import { wouldSchedule } from './start';

test('a plan is scheduled until its start', () => {
  const plan = { startAt: '2027-01-09T02:00:00Z', rolling: null };
  expect(wouldSchedule(plan, Date.parse('2027-01-09T01:59:00Z'))).toBe(true);
  expect(wouldSchedule(plan, Date.parse('2027-01-09T02:00:00Z'))).toBe(false);
});

test.each([
  ['02:00', '06:00', '2027-01-10T01:59+08:00', true],
  ['02:00', '06:00', '2027-01-10T02:00+08:00', false],
  ['02:00', '06:00', '2027-01-10T06:00+08:00', true],
  ['02:00', '06:00', '2027-01-11T03:00+08:00', true],
  ['22:00', '04:00', '2027-01-10T03:00+08:00', true],
  ['22:00', '04:00', '2027-01-10T23:00+08:00', false],
  ['22:00', '04:00', '2027-01-11T00:30+08:00', false],
])('with a window on Sundays from %s to %s, applying at %s schedules: %s', (start, end, now, schedules) => {
  const window = { days: ['sun'], start, end, timeZone: 'Asia/Shanghai' };
  expect(wouldSchedule({ startAt: null, rolling: { window } }, Date.parse(now))).toBe(schedules);
});
