import { parseWindow } from './parse-window';

it.each([
  ['sat 02:00-06:00 Europe/Berlin', 'sat', '02:00', '06:00', 'Europe/Berlin'],
  ['22:00-04:30 UTC', 'mon tue wed thu fri sat sun', '22:00', '04:30', 'UTC'],
  ['mon-wed,sat 2:00-6:00 Etc/GMT-2', 'mon tue wed sat', '02:00', '06:00', 'Etc/GMT-2'],
  ['fri-mon 20:00-24:00 UTC', 'mon fri sat sun', '20:00', '00:00', 'UTC'],
  [' Sunday, TUES , sun  02:00 - 06:00  Asia/Shanghai ', 'tue sun', '02:00', '06:00', 'Asia/Shanghai'],
])('reads the window "%s"', (text, days, start, end, timeZone) => {
  expect(parseWindow(text)).toEqual({ days: days.split(' '), start, end, timeZone });
});

it.each([
  ['sat 02:00-06:00', 'End it with a time zone'],
  ['sat', 'such as "sat,sun 02:00-06:00 Europe/Berlin"'],
  ['sat 2am-6am UTC', 'such as "sat,sun 02:00-06:00 Europe/Berlin"'],
  ['weekend 02:00-06:00 UTC', '"weekend" is no day'],
  ['s 02:00-06:00 UTC', '"s" is no day'],
  ['sat, 02:00-06:00 UTC', '"" is no day'],
  ['mon-wed-fri 02:00-06:00 UTC', 'no range of days'],
  ['24:00-06:00 UTC', '24:00 is no time of day'],
  ['02:00-06:60 UTC', '06:60 is no time of day'],
])('refuses the window "%s"', (text, cause) => {
  expect(() => parseWindow(text)).toThrow(cause);
});
