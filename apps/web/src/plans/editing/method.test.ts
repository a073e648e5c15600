import { planInput } from '@taintdeck/contract';
import { expiryOf, methodRequest, missingFrom, plainMethod } from './method';

const rolling = (fields = {}) => ({
  ...plainMethod,
  evacuation: 'rolling',
  rolling: { ...plainMethod.rolling, ...fields },
});
const sent = (method, addsNoExecute = false) =>
  planInput.parse({ reason: 'Patch', ...methodRequest(method, addsNoExecute) });

test('a rolling plan has one hold, and a window only when that is ticked', () => {
  const window = { days: ['sat'], start: '22:00', end: '04:00', timeZone: 'Europe/Berlin' };
  const limits = { recoveryTimeoutSeconds: 600, allowNodesDown: false };
  expect(sent(rolling({ ...window, batch: 3 })).rolling).toEqual({ batch: 3, until: 'released', ...limits });
  expect(sent(rolling({ ...window, inWindow: true, hold: 'time', holdMinutes: 5 })).rolling).toEqual({
    batch: 1,
    holdSeconds: 300,
    window,
    ...limits,
  });
});

test('what another choice has left in hidden fields is not sent', () => {
  const consent = { ...plainMethod.consent, emptyDirData: true };
  const leftOver = {
    ...rolling(),
    consent,
    inWaves: true,
    expiry: '2',
    strategy: 'direct',
    fenceFirst: true,
  };
  expect(sent(leftOver, true)).toMatchObject({ strategy: 'evacuate', consent, fenceFirst: false });
  expect([sent(leftOver).waves, expiryOf(leftOver, 0)]).toEqual([undefined, undefined]);
  const plain = sent({ ...leftOver, evacuation: 'none' });
  expect([plain.strategy, plain.consent, plain.rolling]).toEqual([undefined, undefined, undefined]);
});

test('an empty field never means at once', () => {
  expect(
    [
      { ...plainMethod, startAt: '' },
      rolling({ hold: 'time', holdMinutes: null }),
      rolling({ inWindow: true, days: [] }),
      rolling({ hold: 'time', holdMinutes: 0, days: [] }),
    ].map(missingFrom),
  ).toEqual(['start', 'hold', 'window', null]);
});

test('the hours until an expiry count from the start', () => {
  const now = Date.parse('2027-01-04T09:00:00Z');
  const method = { ...plainMethod, expiry: '4' };
  expect(expiryOf(method, now)).toBe('2027-01-04T13:00:00.000Z');
  expect(expiryOf({ ...method, startAt: '2027-01-09T02:00:00Z' }, now)).toBe('2027-01-09T06:00:00.000Z');
});
