import { latestProgress } from './journal';

it('keeps the last word on each part of a batch’s progress', () => {
  const entries = [
    { progress: { health: { status: 'live' }, nodeCursor: '1' } },
    { changes: [] },
    { progress: { health: undefined, nodeCursor: '2' } },
  ];
  expect(latestProgress(entries)).toEqual({ health: { status: 'live' }, nodeCursor: '2' });
});
