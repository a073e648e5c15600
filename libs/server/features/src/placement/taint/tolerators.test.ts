import { stateOf } from '@taintdeck/scheduling';
import { exists, node } from '@taintdeck/kube/records.test-kit';
import { stancesOn } from './tolerators';

it('judges a toleration by every value of the key, and lists only the first twenty', () => {
  const nodes = Array.from({ length: 30 }, (_, index) =>
    node(`n-${index + 10}`, [`team=t${index}:NoSchedule`]),
  );
  const stanceOf = stancesOn(stateOf(nodes), 'team');
  const last = stanceOf([{ toleration: { key: 'team', value: 't29' } }]);
  expect(last).toMatchObject({ matches: [{ taint: { value: 't29' } }], unmatched: [] });
  expect(last.untolerated).toHaveLength(20);
  const every = stanceOf([{ toleration: exists('team') }]);
  expect([every.matches.length, every.untolerated]).toEqual([20, []]);
});
