import { ApiError } from '@taintdeck/contract';
import { mayRetry } from './client';

it.each([
  [0, 'cluster_not_ready', true],
  [409, 'cluster_not_ready', true],
  [429, 'cluster_not_ready', true],
  [503, 'cluster_not_ready', true],
  [400, 'time_range_reversed', false],
  [404, 'nothing_recorded_yet', false],
  [404, 'history_pruned', false],
  [404, 'change_not_found', false],
  [409, 'cluster_is_snapshot', false],
])('after %i %s, offers another try: %s', (status, code, expected) => {
  expect(mayRetry(new ApiError(status, { code, params: { name: 'eu', since: 'then' } }))).toBe(expected);
});
