import { assessImpact, stateOf } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { planned, tainting } from '../drafts.test-kit';
import { app, nodesIn } from '../maintenance.test-kit';
import { evicting, replica, room, web } from '../replicas.test-kit';
import { growthOf } from './growth';

const stepOn = (name, fields) => ({
  subject: { kind: 'Node', namespace: null, name },
  planned: { before: {}, after: {} },
  ...fields,
});
const secondWave = {
  steps: [stepOn('n1', { status: 'applied', finishedAt: new Date(0) }), stepOn('n2', { finishedAt: null })],
  evicted: [],
};
const start = [web(2), room('n2'), replica('second', 'n2')];

/** Two replicas on two targets, with room for `before` of them elsewhere; judged again after the first wave. */
function growthAtSecondWave(before, now, replacement) {
  const atPreview = stateOf([...start, room('n1'), replica('first', 'n1'), room('spare', before)]);
  const state = stateOf([...start, room('n1', 110, ['a:NoExecute']), room('spare', now), replacement]);
  const [shown, rest] = [assessImpact(atPreview, evicting('n1', 'n2')), assessImpact(state, evicting('n2'))];
  return growthOf({ shown, now: rest, state, ...secondWave });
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
  expect(growthOf({ shown, now, state, ...secondWave })).toMatchObject({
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
    return growthOf({ shown, now, state, ...secondWave });
  };
  expect(growthWith(budget)).toBeNull();
  expect(growthWith()).toMatchObject({ outages: [{ name: 'web' }] });
});

describe('the number of evictions', () => {
  const on = (node, count) => Array.from({ length: count }, (_, index) => replica(`${node}-${index}`, node));
  const others = [web(40), room('n2'), room('spare'), replica('safe', 'spare')];
  const preview = (first, second) =>
    planned(
      [...others, room('n1'), ...on('n1', first), ...on('n2', second)],
      tainting(['n1', 'n2'], 'a:NoExecute'),
    );

  function atSecondWave({ impact: shown, steps: [first, second] }, pods, evicted, spare = 0) {
    const { state, impact: now } = planned(
      [...others, room('n1', 110, ['a:NoExecute']), ...pods],
      tainting(['n2'], 'a:NoExecute'),
    );
    const steps = [{ ...first, status: 'applied', finishedAt: new Date(0) }, second];
    return growthOf({ shown, now, state, steps, evicted }, spare);
  }

  it('is stale at apply exactly when it is over what was shown, or over the figure that was allowed', () => {
    const count = fc.integer({ min: 1, max: 14 });
    const property = fc.property(count, count, fc.nat(3), (before, after, spare) => {
      const [{ impact: shown, steps }, { impact: now, state }] = [preview(before, 0), preview(after, 0)];
      expect(growthOf({ shown, now, state, steps, evicted: null }, spare)?.evictions).toEqual(
        after > before + spare ? { shown: before + spare, now: after } : undefined,
      );
    });
    fc.assert(property, {
      seed: 1,
      numRuns: 60,
      examples: [
        [11, 13, 0],
        [11, 12, 0],
      ],
    });
  });

  it.each([
    ['the rest as shown', on('n2', 2), on('n1', 2), 0, undefined],
    ['a replacement that landed on a later target', on('n2', 3), on('n1', 2), 0, 5],
    ['the same, before history has the first wave', on('n2', 3), [], 0, 5],
    ['the same, where it was allowed', on('n2', 3), on('n1', 2), 1, undefined],
    ['an allowance that the first wave has used up', on('n2', 3), on('n1', 3), 1, 6],
    ['one that the first wave used up on timers that still run', [...on('n2', 3), ...on('n1', 3)], [], 1, 6],
    ['a drained pod that the state still shows', on('n2', 2), [...on('n1', 2), ...on('n2', 1)], 0, undefined],
  ])('counts over the whole plan: %s', (_, pods, evicted, spare, total) => {
    expect(atSecondWave(preview(2, 2), pods, evicted, spare)?.evictions?.now).toBe(total);
  });
});

const pinned = { spec: { nodeSelector: { 'kubernetes.io/hostname': 'a1' } } };
const job = app('new', 'a1', { kind: 'Job', details: { runsToEnd: true } });

it.each([
  ['stays up', {}, true, app('new', 'a1 a2')],
  ['stays up', { scheduled: true }, false, app('new', 'a1 a2')],
  ['stays up', { rolling: true }, false, app('new', 'a1 a2')],
  ['goes down', { rolling: true }, true, app('new', 'a1')],
  ['has no other node', { rolling: true }, true, app('new', 'a1 a2', pinned)],
  ['would be cut short', { scheduled: true }, true, job],
  ['can be left to finish', { rolling: true }, false, job],
])('a new workload that %s, in a plan with %j, is more harm: %s', (_what, how, grows, newcomer) => {
  const before = [...nodesIn('a1 a2'), ...app('old', 'a1 a2')];
  const state = stateOf([...before, ...newcomer]);
  const [shown, now] = [stateOf(before), state].map((each) => assessImpact(each, evicting('a1')));
  expect(growthOf({ shown, now, state, ...how, steps: [], evicted: null }, 5) !== null).toBe(grows);
});
