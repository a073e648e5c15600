import { formatTaint } from '@taintdeck/scheduling';
import { holdsOf } from './plan-holds';

const now = new Date('2027-01-02T12:00:00Z');
const ago = (seconds) => new Date(now.getTime() - seconds * 1000);
const [soft, hard] = ['NoSchedule', 'NoExecute'].map((effect) => ({ key: 'patch', effect }));
const intent = { type: 'node', from: [], to: [soft], fence: [], cordon: { from: false, to: true } };
const open = { taints: [], cordon: false };
const closed = { taints: [soft], cordon: true };
const evacuating = {
  uid: 'u',
  planId: 'p',
  planStatus: 'applying',
  strategy: 'evacuate',
  intent,
  planned: { before: open },
  written: null,
  status: 'pending',
  phase: null,
  closed: false,
  finishedAt: null,
  planFinishedAt: null,
};
const written = { before: open };
const draining = { strategy: 'drain', intent: { ...intent, to: [hard], fence: [soft], cordon: null } };
const done = (seconds) => ({ status: 'applied', finishedAt: ago(seconds) });
const ended = (seconds, planStatus = 'applied') => ({
  ...done(seconds),
  written,
  planStatus,
  planFinishedAt: ago(seconds),
});
const held = (step, recorded = []) =>
  holdsOf([{ ...evacuating, ...step }], recorded, now).map(({ taints, cordon, finished }) =>
    [...taints.map(formatTaint), cordon && 'cordon', finished && '(finished)'].filter(Boolean).join(' '),
  );
const whole = 'patch:NoSchedule cordon';

it.each([
  ['a write whose result is not stored yet', {}, [whole]],
  ['a node that was closed at the preview', { planned: { before: closed } }, []],
  [
    'a cordon that came before the write',
    { written: { before: { ...open, cordon: true } } },
    ['patch:NoSchedule'],
  ],
  ['a node whose turn has not come', { phase: 'waiting' }, []],
  ['a node that somebody else closed before its turn', { phase: 'out', closed: true }, []],
  ['a node that is out', { phase: 'out', closed: true, written }, [whole]],
  ['a giving back whose echo may not have come', { phase: 'returning', closed: true }, [whole]],
  ['a node that has only just come back', { phase: 'done', ...done(1) }, [whole]],
  ['a node that is long back', { phase: 'done', ...done(60) }, []],
  ['a node that could not be given back', { phase: 'done', ...done(1), written }, []],
  ['an emptied node while others are not', { ...done(600), written }, [whole]],
  ['an evacuation of an hour ago', ended(3600), [`${whole} (finished)`]],
  ['an evacuation of yesterday', ended(25 * 3600), []],
  ['an evacuation that was cancelled', ended(1, 'cancelled'), []],
  ['a step that failed', { ...done(1), written, status: 'failed' }, []],
  ['a drain', draining, ['patch:NoSchedule patch:NoExecute']],
  [
    'a drain that has only just ended',
    { ...draining, ...ended(1) },
    ['patch:NoSchedule', 'patch:NoExecute (finished)'],
  ],
  ["a drain's earlier wave", { ...draining, ...done(600), written }, ['patch:NoExecute (finished)']],
  ['a drain that ended a while ago', { ...draining, ...ended(60) }, []],
  [
    'a holding taint that a drain has taken over',
    { ...draining, intent: { ...draining.intent, inherited: [soft] }, planned: { before: closed } },
    ['patch:NoSchedule patch:NoExecute'],
  ],
])('knows what is held of %s', (_, step, expected) => expect(held(step)).toEqual(expected));

it('holds no taint that somebody has put back after a revert', () => {
  const recorded = [{ uid: 'u', taintOrigins: { 'patch:NoSchedule': { planId: null } } }];
  expect(held(ended(3600), recorded)).toEqual(['cordon (finished)']);
});
