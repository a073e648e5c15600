import fc from 'fast-check';
import { pauseOf, pausesAt } from './standing';

const now = new Date('2030-01-10T00:00:00Z');
const hoursAgo = (hours) => new Date(now.getTime() - hours * 3_600_000);
const local = {
  name: 'bo',
  disabled: false,
  confirmedAt: null,
  unansweredSince: null,
  refusedAt: null,
  refreshToken: null,
};
const signedOn = (hours) => ({ ...local, confirmedAt: hoursAgo(hours) });
const checked = (hours) => ({ ...signedOn(hours), refreshToken: 'sealed' });
const unanswered = (hours) => ({ ...checked(hours + 1), unansweredSince: hoursAgo(hours) });

it.each([
  ['a local user', local, undefined],
  ['a disabled local user', { ...local, disabled: true }, 'paused_user_disabled'],
  ['a sign-in within the week', signedOn(167), undefined],
  ['a sign-in a week ago', signedOn(168), 'paused_sign_in_due'],
  ['a recent check', checked(0.5), undefined],
  ['a server that was off for the weekend', checked(60), undefined],
  ['checks that stopped a week ago', checked(168), 'paused_sign_in_due'],
  ['a short outage', unanswered(23), undefined],
  ['an outage of a day', unanswered(24), 'paused_provider_silent'],
  [
    'an outage that begins after the week',
    { ...checked(200), unansweredSince: now },
    'paused_provider_silent',
  ],
  ['a refusal', { ...signedOn(0), refusedAt: now }, 'paused_provider_refused'],
  [
    'a refusal of someone disabled',
    { ...signedOn(0), refusedAt: now, disabled: true },
    'paused_user_disabled',
  ],
])('judges %s', (_what, user, code) => {
  expect(pauseOf(user, now)?.code).toBe(code);
});

it('announces a pause unless checks keep putting it off', () => {
  const users = [local, checked(0.5), signedOn(1), checked(30), unanswered(4)];
  expect(users.map((user) => pausesAt(user, now))).toEqual([
    null,
    null,
    hoursAgo(-167),
    hoursAgo(-138),
    hoursAgo(-20),
  ]);
});

it('keeps nobody in for more than a week after the provider last vouched for them', () => {
  const standing = fc.record({
    confirmedAt: fc.integer({ min: 168, max: 5000 }).map(hoursAgo),
    unansweredSince: fc.option(fc.nat(168).map(hoursAgo)),
    refreshToken: fc.option(fc.constant('sealed')),
  });
  fc.assert(
    fc.property(standing, (dates) => void expect(pauseOf({ ...local, ...dates }, now)).not.toBeNull()),
  );
});
