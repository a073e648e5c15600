import { assessImpact, stateOf } from '@taintdeck/scheduling';
import { evicting, replica, room, web } from '../aftermath/replicas.test-kit';
import { growthOf } from './growth';

const secondWave = [{ subject: { kind: 'Node', namespace: null, name: 'n2' } }];
const start = [web(2), room('n2'), replica('second', 'n2')];

/** Two replicas on two targets, with room for `before` of them elsewhere; judged again after the first wave. */
function growthAtSecondWave(before, now, replacement) {
  const atPreview = stateOf([...start, room('n1'), replica('first', 'n1'), room('spare', before)]);
  const state = stateOf([...start, room('n1', 110, ['a:NoExecute']), room('spare', now), replacement]);
  const [shown, rest] = [assessImpact(atPreview, evicting('n1', 'n2')), assessImpact(state, evicting('n2'))];
  return growthOf({ shown, now: rest, state, outstanding: secondWave, started: true });
}

const starting = replica('new', 'spare', { later: true, ready: false });
const waiting = replica('new', null, { later: true });

it('lets a plan go on whose first replacement is still starting, and whose second was to stay Pending', () => {
  expect(growthAtSecondWave(1, 1, starting)).toBeNull();
});

it('lets a plan go on whose first replacement is Pending as announced', () => {
  expect(growthAtSecondWave(0, 0, waiting)).toBeNull();
});

it('stops a plan whose replacements were all to find a node, and no longer will', () => {
  expect(growthAtSecondWave(2, 1, starting)).toMatchObject({ pending: [{ name: 'web' }] });
});

it('counts the pods that earlier waves left Pending against what was shown', () => {
  const full = [room('n2', 1), web(2), replica('second', 'n2'), room('spare', 0)];
  const state = stateOf([...full, room('n1', 110, ['a:NoExecute']), waiting]);
  const atPreview = stateOf([...start, room('n1'), replica('first', 'n1'), room('spare', 1)]);
  const [shown, now] = [assessImpact(atPreview, evicting('n1', 'n2')), assessImpact(state, evicting('n2'))];
  expect([shown, now].map(({ pending }) => pending[0].pods)).toEqual([1, 1]);
  expect(growthOf({ shown, now, state, outstanding: secondWave, started: true })).toMatchObject({
    pending: [{ name: 'web' }],
  });
});

it('lets a drain go on whose budget has yet to show the last eviction, unless the budget has gone', () => {
  const status = { disruptionsAllowed: 1, currentHealthy: 2, desiredHealthy: 1, expectedPods: 2 };
  const budget = {
    kind: 'PodDisruptionBudget',
    namespace: 'shop',
    name: 'web',
    uid: 'b',
    selector: {},
    status,
  };
  const edit = { ...evicting('n1', 'n2'), strategy: 'drain' };
  const nodes = [...start, room('n1'), room('spare')];
  const shown = assessImpact(stateOf([...nodes, budget, replica('first', 'n1')]), edit);
  const growthWith = (...budgets) => {
    const state = stateOf([...nodes, ...budgets, starting]);
    const now = assessImpact(state, edit);
    expect([shown.outages.length, now.outages.length]).toEqual([0, 1]);
    return growthOf({ shown, now, state, outstanding: secondWave, started: true });
  };
  expect(growthWith(budget)).toBeNull();
  expect(growthWith()).toMatchObject({ outages: [{ name: 'web' }] });
});
