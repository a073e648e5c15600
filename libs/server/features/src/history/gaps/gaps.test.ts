import { renderReason } from '@taintdeck/contract';
import { openGaps } from './gaps';

const second = (count) => new Date(count * 1000);
const live = {
  name: 'eu',
  source: 'pasted',
  status: 'live',
  observedAt: second(5),
  removedAt: null,
  health: { status: 'live' },
};
const away = { status: 'unreachable', health: { status: 'unreachable' } };

it.each([
  ['a live cluster', {}, []],
  ['a snapshot', { source: 'snapshot', status: 'snapshot' }, []],
  ['one that was never read', { ...away, observedAt: null }, []],
  ['one that was removed while live', { status: 'unreachable', removedAt: second(9) }, []],
  ['an unreachable one', away, ['eu has not been watched since 1970-01-01T00:00:05.000Z']],
  [
    'one that was removed while unreachable',
    { ...away, removedAt: second(9) },
    ['to 1970-01-01T00:00:09.000Z'],
  ],
  [
    'an unreadable kind',
    { health: { kindGaps: { Job: 2000 } } },
    ['The Job objects of eu have not been watched since 1970-01-01T00:00:02'],
  ],
])('finds the gaps that are not on record for %s', (_, fields, sentences) => {
  expect(openGaps({ ...live, ...fields }).map(({ reason }) => renderReason(reason))).toEqual(
    sentences.map((sentence) => expect.stringContaining(sentence)),
  );
});
