import { readFileSync } from 'node:fs';
import { reason } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { isWaiting, planStatuses } from '../plan/plan';
import { admin, ana, ben, editor, hour, Plans, ruleMet, sender, tainted, written } from './life.test-kit';
import { playRolling, rollingStory } from './rolling.test-kit';
import { rules } from './rules';
import { refusalTo } from './senders';
import { actions } from './transition';

const settings = { seed: 15, numRuns: 1500 };
const oneOf = (...values) => fc.constantFrom(...values);
const fault = reason('kube_connection_refused');

const checks = oneOf(
  ...Array(6).fill({}),
  { assessed: [{ clusterId: 'eu', growth: {} }] },
  { unreachable: [{ clusterId: 'eu', fault }] },
  { unreachable: ['eu', 'us'].map((clusterId) => ({ clusterId, fault })) },
  { blocked: true },
  { approvalReasons: ruleMet },
  { approvalReasons: ruleMet, approverBarred: { name: 'ben' } },
);
const move = fc.record({
  type: oneOf(
    ...actions.filter((action) => !/pause|resume|release|skip/.test(action)),
    ...Array(3).fill(['apply', 'wave', 'wave-done']).flat(),
    ...['retry', 'results', 'recover', 'stop', 'expire', 'expire', 'wait', 'recheck'],
  ),
  plan: fc.nat(11),
  by: oneOf(ana, ben, editor, admin),
  check: checks,
  clusterId: oneOf('eu', 'us'),
  position: fc.nat(2),
  outcome: oneOf('done', 'conflict', 'failed', 'unfinished'),
  write: oneOf(null, written, { ...written, certain: false }),
  proof: oneOf('recorded', 'open', 'unconfirmed', null),
  flag: fc.boolean(),
});
/** Chance alone would seldom get as far as an expiry that waits, with a revert beside it. */
const opening = oneOf(
  '',
  '',
  'apply',
  'apply wave',
  'apply wave wait expire',
  'apply wave wait expire revert',
).map(
  (types) => types.match(/\w+/g)?.map((type) => ({ type, plan: 0, by: ana, flag: type !== 'expire' })) ?? [],
);
const story = fc.record({
  opening,
  shape: oneOf({}, { at: 'eu 0 eu 0 us 0' }, { at: 'eu 0 eu 1 us 2', waves: { pauseSeconds: 60 } }),
  approvalReasons: oneOf([], [], ruleMet),
  moves: fc.array(fc.noBias(move), { maxLength: 40, size: 'max' }),
});

function play({ shape, approvalReasons, opening: first, moves }, onTransition = () => undefined) {
  const plans = new Plans();
  plans.onTransition = onTransition;
  plans.add('p', { ...shape, approvalReasons, expiresAt: plans.in(hour) });
  for (const [index, { type, by, check, clusterId, position, outcome, write, proof, flag, plan }] of [
    ...first,
    ...moves,
  ].entries()) {
    const id = [...plans.stored.keys()][plan % plans.stored.size];
    const { steps, origin } = plans.get(id);
    const later = plans.in(flag ? hour : 1500);
    // The runner reports all that it knows of a step, and so never less than before.
    const results = [{ position, outcome, written: steps[position]?.written ?? write, reason: fault }];
    const writes = proof ? [{ uid: `n${position}`, ...tainted, proof }] : [];
    if (type === 'wait') plans.wait(hour);
    else if (type === 'wave')
      plans.runWave(id, flag || steps[position]?.written ? {} : { [position]: outcome });
    else if (type === 'expire')
      plans.expire(id, flag ? {} : { approvalReasons: [reason('expiry_would_harm')] });
    else if (type === 'recheck') plans.recheck(id, check);
    else if (type === 'revert') plans.revert(id, `revert ${index}`, by);
    else if (!actions.includes(type)) {
      const stop = reason(flag ? 'plan_stale' : 'wave_undone');
      plans.send(id, { type, clusterId, results, writes, outcome: stop, fault: flag ? fault : null });
    } else if (
      plans.act(id, type, by, { check, expiresAt: later }) === 'ok' &&
      type === 'refresh' &&
      origin === 'edit'
    )
      plans.add(`fresh ${index}`, { sourcePlanId: id, author: by.person, expiresAt: later });
  }
  return plans;
}

/** Plain assertions, since `expect` would take most of the time. */
function always(laws) {
  const check = (before, event, outcome) => {
    const broken = Object.entries(laws(before, outcome.plan, event, outcome)).find(([, holds]) => !holds);
    if (broken) throw new Error(`After ${event.type} on ${before.status}, this is false: ${broken[0]}`);
  };
  expect(
    fc.check(
      fc.property(story, (one) => void play(one, check)),
      settings,
    ),
  ).toMatchObject({ errorInstance: null, failed: false });
}

describe('in any order of events', () => {
  it('a plan is in a legal state', () => {
    always(
      (
        before,
        { status, running, steps, finishedAt, wave, approval, nextWaveAt, author },
        event,
        { refusal },
      ) => {
        const over = status !== 'applying' && !isWaiting({ status });
        const busy = ({ clusterId }) =>
          steps.some((step) => step.clusterId === clusterId && step.wave === wave);
        return {
          'it runs somewhere exactly while it is applying': running.length > 0 === (status === 'applying'),
          'it runs only where the wave has steps': running.every(busy),
          'an end is dated, and ends every step':
            !over || (finishedAt && !nextWaveAt && steps.every((step) => step.finishedAt)),
          'a finished step is not pending': steps.every(
            (step) => !step.finishedAt || step.status !== 'pending',
          ),
          'applied means all of it':
            status !== 'applied' || steps.every((step) => /applied|unchanged/.test(step.status)),
          'failed means none of it': status !== 'failed' || steps.every((step) => step.status !== 'applied'),
          'applied, stale and cancelled are final':
            !/^(applied|stale|cancelled)$/.test(before.status) || status === before.status,
          'a refusal starts nothing': !refusal || status !== 'applying' || before.status === 'applying',
          'what needs approval does not start without':
            status !== 'applying' ||
            before.status === 'applying' ||
            before.origin === 'expiry' ||
            (approval && !event.check.approverBarred) ||
            !event.check.approvalReasons.length,
          'no author approves':
            approval?.decision !== 'approved' || approval.by.principalId !== author.principalId,
        };
      },
    );
  });

  it('no applied step is forgotten, and none is claimed without proof', () => {
    always((before, after, event) => ({
      'an applied step stays as it is': before.steps.every(
        (step, index) =>
          step.status !== 'applied' ||
          (after.steps[index].status === 'applied' && after.steps[index].written === step.written),
      ),
      'a certain write stays on record': before.steps.every(
        (step, index) => !step.written?.certain || after.steps[index].written,
      ),
      'a reported write is kept':
        event.type !== 'results' ||
        before.status !== 'applying' ||
        event.results.every(
          ({ position, written: write }) =>
            !write || before.steps[position]?.finishedAt !== null || after.steps[position].written,
        ),
      'an applied step has a certain write': after.steps.every(
        (step) => step.status !== 'applied' || step.written?.certain,
      ),
    }));
  });

  it('no expiry is lost', () => {
    const seen = new Set();
    const settled = (one) => {
      const plans = play(one);
      const all = () => [...plans.stored.keys()].map((id) => plans.get(id));
      // Time passes and the clusters work, and nobody does anything.
      plans.wait(2 * hour);
      for (let round = 0; round < 8; round++) {
        for (const { id, status } of all()) {
          if (status === 'applying') plans.runWave(id);
          plans.expire(id);
        }
      }
      for (const plan of all().filter(
        ({ expiresAt, steps }) => expiresAt && steps.some((step) => step.status === 'applied'),
      )) {
        const undoing = plan.family.filter(
          ({ sourcePlanId, origin }) => sourcePlanId === plan.id && origin !== 'edit',
        );
        const reversal = undoing.find(({ origin }) => origin === 'expiry');
        const fates = {
          expired: reversal?.status === 'applied',
          reverted: undoing.some(
            ({ origin, status, createdAt }) =>
              origin === 'revert' && status === 'applied' && createdAt >= plan.appliedAt,
          ),
          'called off by a person': /plan_cancelled_by|plan_rejected/.test(reversal?.outcome?.code),
          'shown to need a person': /expiry_waiting|expiry_stopped/.test(plans.problem(plan.id)),
        };
        const fate = Object.keys(fates).find((name) => fates[name]);
        if (!fate) return false;
        seen.add(fate);
      }
      return true;
    };
    fc.assert(fc.property(story, settled), settings);
    expect(seen.size).toBe(4);
  });
});

it('docs/plan-states.md lists each event with its sender, the statuses that take it and those that it leads to', () => {
  const leadsTo = new Map(Object.keys(rules).map((type) => [type, new Set()]));
  const arrows = new Set();
  const note = (before, { type }, { plan }) => {
    if (plan.status !== before.status) leadsTo.get(type).add(plan.status);
    arrows.add(`${before.status} --> ${plan.status}`);
  };
  for (const one of fc.sample(story, { ...settings, numRuns: 4000 })) play(one, note);
  for (const one of fc.sample(rollingStory, { ...settings, numRuns: 1000 })) playRolling(one, note);
  const plans = new Plans();
  plans.add('p');
  const roles = { editor: ['edit'], approver: ['approve'], admin: ['admin'] };
  const senderOf = (type) =>
    actions.includes(type)
      ? Object.keys(roles).find((role) => !refusalTo(sender(role, roles[role]), type, plans.get('p')))
      : 'server';
  const listed = (statuses) => {
    const names = planStatuses.filter((status) => new Set(statuses).has(status));
    return names.length === planStatuses.length ? 'any' : names.join(', ');
  };

  const [diagram] = /stateDiagram[^`]*/.exec(readFileSync('docs/architecture.md', 'utf8'));
  expect([...arrows]).toEqual(expect.arrayContaining(diagram.match(/\w+ --> \w+/g)));
  const page = readFileSync('docs/plan-states.md', 'utf8');
  const rows = page.match(/^\| `.*/gm).map((row) =>
    row
      .replaceAll('`', '')
      .split('|')
      .slice(1, 5)
      .map((cell) => cell.trim()),
  );
  expect(rows).toEqual(
    Object.entries(rules).map(([type, { from }]) => [
      type,
      senderOf(type),
      listed(from),
      listed(leadsTo.get(type)),
    ]),
  );
});
