import { reason } from '@taintdeck/scheduling';
import { admin, ana, ben, hour, Plans, ruleMet } from './life.test-kit';
import { nextWaveAhead } from './state';
import { openActions } from './transition';

let plans;
beforeEach(() => (plans = new Plans()));

describe('a plan reads as reverted', () => {
  beforeEach(() => plans.add('p', { at: 'eu 0 eu 0', expiresAt: plans.in(hour) }));

  it('once a revert has done all of its work, and then takes no second revert and no retry', () => {
    plans.run('p', { 1: 'failed' });
    for (const name of ['r', 'spare']) plans.revert('p', name);
    plans.run('r', { 0: 'failed' });
    expect(plans.state('p')).toBe('partly_applied');
    plans.run('r', {}, 'retry');
    expect([plans.state('p'), plans.get('p').status]).toEqual(['reverted', 'partly_applied']);
    expect(openActions(plans.get('p'))).toEqual(['refresh']);
    expect(['revert', 'retry', 'apply'].map((action) => plans.act('p', action))).toEqual(
      Array(3).fill('plan_reverted'),
    );
    expect(plans.get('spare')).toMatchObject({ status: 'cancelled', outcome: { code: 'revert_needless' } });
  });

  it('once its expiry has undone it', () => {
    plans.run('p');
    plans.wait(hour);
    const expiry = plans.expire('p');
    expect(plans.state('p')).toBe('applied');
    plans.runWave(expiry);
    expect([plans.state('p'), plans.state(expiry)]).toEqual(['reverted', 'applied']);
  });

  it('in part, if the revert had to leave something', () => {
    plans.run('p');
    plans.add('r', { origin: 'revert', sourcePlanId: 'p', leavesSome: true });
    plans.run('r');
    expect([plans.state('p'), plans.act('p', 'revert')]).toEqual(['partly_reverted', 'plan_reverted']);
  });

  it('only until that revert is reverted', () => {
    plans.run('p');
    plans.revert('p', 'r');
    plans.run('r');
    plans.revert('r', 'again');
    plans.run('again');
    expect(['p', 'r', 'again'].map((id) => plans.state(id))).toEqual(['applied', 'reverted', 'applied']);
    expect(openActions(plans.get('p'))).toContain('revert');
  });
});

describe('a plan that waits', () => {
  it('is expired, and takes no approval, until it is extended', () => {
    plans.add('p', { approvalReasons: ruleMet, expiresAt: plans.in(hour) });
    plans.wait(hour);
    expect(plans.state('p')).toBe('expired');
    expect([plans.act('p', 'approve', ben), plans.act('p', 'break-glass', admin)]).toEqual(
      Array(2).fill('plan_expired'),
    );
    plans.act('p', 'extend', ana, { expiresAt: plans.in(hour) });
    expect(plans.state('p')).toBe('awaiting_approval');
  });

  it('is not ready with blockers, or after its start', () => {
    plans.add('p', { startAt: plans.in(hour) });
    expect([plans.state('p'), plans.state('p', true)]).toEqual(['planned', 'blocked']);
    plans.wait(2 * hour);
    expect([plans.state('p'), plans.act('p', 'apply')]).toEqual(['start_passed', 'start_passed']);
  });
});

it('a wave that has begun has no start ahead of it', () => {
  plans.add('p', { at: 'eu 0 eu 1', waves: { pauseSeconds: 3600 } });
  plans.run('p');
  expect(nextWaveAhead(plans.get('p'), plans.now)).toEqual(plans.in(hour));
  expect(nextWaveAhead(plans.get('p'), plans.in(hour))).toBeNull();
});

describe('when approval rules change', () => {
  const otherRule = [reason('approval_rule_met', { name: 'Other' })];
  const outgrown = { approvalReasons: otherRule, approverBarred: { name: 'ben' } };

  it('a plan that no rule covers is released, with a log entry, and held again if the rule returns', () => {
    plans.add('p', { approvalReasons: ruleMet });
    plans.recheck('p');
    expect(plans.get('p')).toMatchObject({ status: 'planned', approval: null, approvalReasons: [] });
    expect(plans.effects).toEqual([
      { type: 'log', verb: 'approval-no-longer-needed', details: { rules: ['Rule'] } },
    ]);
    expect(plans.act('p', 'apply', ana, { check: { approvalReasons: ruleMet } })).toBe('approval_required');
  });

  it('an apply that comes first logs the release too', () => {
    plans.add('p', { approvalReasons: ruleMet });
    plans.act('p', 'apply');
    expect(plans.logged()).toEqual(['approval-no-longer-needed', 'applied']);
  });

  it('a plan that another rule covers waits for that one', () => {
    plans.add('p', { approvalReasons: ruleMet });
    plans.recheck('p', { approvalReasons: otherRule });
    expect(plans.get('p')).toMatchObject({ status: 'awaiting_approval', approvalReasons: otherRule });
    const { updatedAt } = plans.get('p');
    plans.recheck('p', { approvalReasons: [...otherRule] });
    expect([plans.get('p').updatedAt, plans.logged()]).toEqual([updatedAt, []]);
  });

  it.each(['expiry', 'rule'])('a harmful plan of the origin %s still waits for a person', (origin) => {
    const harm = reason(`${origin}_would_harm`);
    plans.add('p', { origin, approvalReasons: [harm, ...ruleMet] });
    plans.recheck('p');
    expect(plans.get('p')).toMatchObject({ status: 'awaiting_approval', approvalReasons: [harm] });
  });

  it('a refresh that prolongs an approved plan still needs approval', () => {
    plans.add('p', { at: 'eu 0 eu 0', approvalReasons: ruleMet, expiresAt: plans.in(hour) });
    plans.act('p', 'approve', ben);
    plans.run('p', { 1: 'failed' });
    plans.add('fresh', { sourcePlanId: 'p', approvalReasons: ruleMet, expiresAt: plans.in(2 * hour) });
    plans.recheck('fresh');
    expect(plans.act('fresh', 'apply')).toBe('approval_required');
  });

  it.each(['recheck', 'apply'])(
    'an approval that its approver could not give now lapses at the %s',
    (type) => {
      plans.add('p', { approvalReasons: ruleMet });
      plans.act('p', 'approve', ben);
      if (type === 'recheck') plans.recheck('p', outgrown);
      else expect(plans.act('p', 'apply', ana, { check: outgrown })).toBe('approval_required');
      expect(plans.get('p')).toMatchObject({
        status: 'awaiting_approval',
        approval: null,
        approvalReasons: [{ code: 'approval_outgrown' }, ...otherRule],
      });
      expect(plans.logged()).toEqual(['approved', 'approval-lapsed']);
      plans.act('p', 'approve', admin);
      expect(plans.get('p').approvalReasons).toEqual(otherRule);
    },
  );

  it('a scheduled plan does not start on such an approval', () => {
    plans.add('p', { approvalReasons: ruleMet, startAt: plans.in(hour) });
    plans.act('p', 'approve', ben);
    plans.act('p', 'apply');
    plans.now = plans.get('p').startAt;
    plans.begin('p', { check: outgrown });
    expect(plans.get('p')).toMatchObject({
      status: 'failed',
      outcome: { params: { causeCode: 'approval_required' } },
    });
  });

  it('a lapse does not free the author to put off the expiry of what has run', () => {
    plans.add('p', { at: 'eu 0 eu 0', approvalReasons: ruleMet, expiresAt: plans.in(hour) });
    plans.act('p', 'approve', ben);
    plans.run('p', { 1: 'failed' });
    expect(plans.act('p', 'retry', ana, { check: outgrown })).toBe('approval_required');
    expect(plans.act('p', 'extend', ana, { expiresAt: plans.in(2 * hour) })).toBe('expiry_needs_approver');
  });
});
