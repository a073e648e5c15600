import { reason } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { isHeld, pauseReason } from '../plan/maintenance';
import { isUnderWay } from '../plan/plan';
import { estimatedEnd } from '../rolling/estimate';
import { ana, ben, editor, hour, Plans, ruleMet, tainted, written } from './life.test-kit';
import { nightly, playRolling, rollingStory, wait } from './rolling.test-kit';
import { openActions } from './transition';

let plans;
beforeEach(() => (plans = new Plans()));

const on = (position) => ({ clusterId: 'eu', cluster: 'eu', node: `n${position}` });
const plan = () => plans.get('p');

function begun(fields = {}) {
  plans.add('p', { at: 'eu 0 eu 0 eu 1', rolling: {}, ...fields });
  plans.act('p', 'apply');
  plans.takeBatch('p');
}

function finishBatch() {
  for (let phase = 0; phase < 3; phase++) plans.tend('p');
}

describe('a scheduled plan', () => {
  it.each([
    [-5000, {}, 'scheduled', undefined],
    [0, {}, 'applying', undefined],
    [15_000, {}, 'applying', undefined],
    [15_001, {}, 'failed', 'start_missed'],
    [0, { barred: reason('applier_gone') }, 'failed', 'start_refused'],
    [0, { check: { approvalReasons: ruleMet } }, 'failed', 'start_refused'],
    [0, { check: { blocked: true } }, 'failed', 'start_refused'],
    [0, { check: { held: reason('node_held') } }, 'failed', 'start_refused'],
    [0, { check: { assessed: [{ clusterId: 'eu', growth: {} }] } }, 'stale', 'plan_stale'],
  ])('looked at %d ms after its time, with %j, is %s', (lateMs, found, status, code) => {
    const startAt = plans.in(hour);
    plans.add('p', { startAt, expiresAt: plans.in(2 * hour) });
    expect(plans.act('p', 'apply', ben, { check: { held: reason('node_held') } })).toBe('ok');
    expect(plan()).toMatchObject({
      status: 'scheduled',
      appliedAt: null,
      expiryStatus: 'unarmed',
      running: [],
    });
    plans.now = new Date(startAt.getTime() + lateMs);
    plans.begin('p', found);
    expect([plan().status, plan().outcome?.code, plan().appliedBy]).toEqual([status, code, ben.person]);
    expect(plan().expiryStatus).toBe(status === 'applying' ? 'scheduled' : 'unarmed');
  });

  it('is not applied after its time, but one that missed it can be retried by a person', () => {
    for (const id of ['p', 'late']) plans.add(id, { startAt: plans.in(60_000) });
    plans.act('p', 'apply');
    plans.wait(hour);
    expect(plans.act('late', 'apply')).toBe('start_passed');
    plans.begin('p');
    plans.run('p', {}, 'retry');
    expect(plan().status).toBe('applied');
  });

  it('that was approved for its time runs at another only for someone who could approve it', () => {
    plans.add('p', { startAt: plans.in(60_000), approvalReasons: ruleMet });
    plans.act('p', 'approve', ben);
    plans.act('p', 'apply');
    plans.wait(hour);
    plans.begin('p');
    expect([editor, ana, ben].map((by) => plans.act('p', 'retry', by))).toEqual([
      'retry_needs_approver',
      'retry_needs_approver',
      'ok',
    ]);
  });

  it.each([
    [undefined, 'failed'],
    [{}, 'applying'],
  ])('with rolling %j, one of whose nodes has another’s expiry by then, is %s', (rolling, status) => {
    plans.add('p', { rolling, startAt: plans.in(60_000) });
    plans.act('p', 'apply');
    plans.wait(58_000);
    plans.begin('p', { check: { overlap: reason('expiry_pending') } });
    expect(plan().status).toBe(status);
  });

  it('tells the steps of one cluster nothing of what refused it in another', () => {
    plans.add('p', { at: 'eu 0 us 0', startAt: plans.in(60_000) });
    plans.act('p', 'apply');
    plans.wait(58_000);
    plans.begin('p', { check: { held: reason('node_held', { node: 'secret' }) } });
    expect(plan().outcome.params.node).toBe('secret');
    expect(JSON.stringify(plan().steps)).not.toContain('secret');
  });
});

describe('a window', () => {
  it('lets a batch that has begun finish, and keeps the next for its next opening', () => {
    begun({ rolling: { window: nightly } });
    plans.wait(3 * hour);
    finishBatch();
    plans.takeBatch('p');
    expect([plans.phases('p'), plan().nextWaveAt]).toEqual([
      ['done', 'done', 'waiting'],
      new Date('2027-01-10T02:00:00Z'),
    ]);
    plans.now = new Date('2027-01-10T03:59:00Z');
    plans.takeBatch('p');
    expect([plans.phases('p')[2], plan().nextWaveAt]).toEqual(['emptying', null]);
  });

  it('that went by unseen pauses the plan, also when a later one is open', () => {
    begun({ rolling: { window: nightly } });
    plans.wait(3 * hour);
    finishBatch();
    plans.now = new Date('2027-01-16T02:30:00Z');
    plans.takeBatch('p');
    expect([plan().status, plan().run.pause.wait.reason.code]).toEqual(['paused', 'wait_window_missed']);
    plans.act('p', 'resume');
    plans.takeBatch('p');
    expect(plans.phases('p')[2]).toBe('emptying');
  });

  it.each([
    ['2027-01-10T03:30:00Z', 'applying'],
    ['2027-01-10T04:00:00Z', 'failed'],
  ])('is waited for, and a start at %s leaves the plan %s', (now, status) => {
    plans.wait(3 * hour);
    plans.add('p', { rolling: { window: nightly } });
    plans.act('p', 'apply');
    expect(plan()).toMatchObject({ status: 'scheduled', nextWaveAt: new Date('2027-01-10T02:00:00Z') });
    plans.now = new Date(now);
    plans.begin('p');
    expect(plan().status).toBe(status);
  });

  it('counts in the estimated end, as the batches so far do', () => {
    plans.add('p', { at: 'eu 0 eu 1 eu 2 eu 3', rolling: { window: nightly } });
    plans.act('p', 'apply');
    plans.takeBatch('p', 1);
    expect(estimatedEnd(plan(), plan().steps, plans.now)).toBeNull();
    plans.wait(hour - 5000);
    finishBatch();
    // Two take the first night, and two the second.
    expect(estimatedEnd(plan(), plan().steps, plans.now).toISOString().slice(0, 16)).toBe('2027-01-10T04:00');
  });
});

describe('a wait', () => {
  it.each([
    ['none', 0, 'paused'],
    ['limited', 590_000, 'applying'],
    ['limited', 600_000, 'paused'],
    ['endless', 100 * hour, 'applying'],
  ])('with patience %s leaves the plan, %d ms on, %s', (patience, ms, status) => {
    begun();
    plans.report('p', 1, { waits: [wait(patience)] });
    plans.wait(ms);
    plans.report('p', 1, { waits: [wait(patience, 'wait_refused')] });
    expect(plan().status).toBe(status);
    if (status === 'paused') expect(pauseReason(plan().run.pause).params.pausedAt).toBe('n1');
  });

  it('has its whole time again after a resume, and is over when its node is skipped', () => {
    begun();
    const waitFor = (ms) => {
      plans.report('p', 0, { written, waits: [wait('limited')] });
      plans.wait(ms);
      plans.report('p', 0, { waits: [wait('limited')] });
      return plan().status;
    };
    expect(waitFor(hour)).toBe('paused');
    expect(openActions(plan())).toEqual(['cancel', 'resume', 'release', 'skip']);
    plans.act('p', 'resume');
    expect([waitFor(60_000), waitFor(hour)]).toEqual(['applying', 'paused']);
    plans.act('p', 'skip', ana, on(1));
    expect(plan().status).toBe('paused');
    plans.act('p', 'skip', ana, on(0));
    expect([plan().status, ...plans.phases('p')]).toEqual(['applying', 'returning', 'returning', 'waiting']);
  });
});

describe('a run that nobody has looked at', () => {
  const attendAfter = (ms) => {
    plans.wait(ms);
    plans.send('p', { type: 'attend' });
    return plan().run.pause?.wait.reason.code ?? plan().status;
  };

  it('carries on after a restart, and pauses after a long absence', () => {
    begun();
    expect([600_000, 600_000, 900_000].map(attendAfter)).toEqual([
      'applying',
      'applying',
      'wait_interrupted',
    ]);
    plans.wait(hour);
    plans.act('p', 'resume');
    expect(attendAfter(0)).toBe('applying');
  });

  it('is not paused by the wait for its window', () => {
    begun({ rolling: { window: nightly } });
    plans.wait(3 * hour);
    finishBatch();
    expect(attendAfter(21 * hour)).toBe('applying');
    plans.takeBatch('p');
    expect([attendAfter(0), plans.phases('p')[2]]).toEqual(['applying', 'emptying']);
  });
});

it('lets a person keep nodes out when it has paused by itself', () => {
  begun({ rolling: { until: 'rebooted' } });
  plans.report('p', 0, { written, to: 'out' });
  plans.report('p', 1, { waits: [wait('none')] });
  expect(openActions(plan())).toContain('pause');
  plans.act('p', 'pause');
  expect(plan().run.pause).toMatchObject({ by: { name: 'ana' }, node: 'n1' });
  expect([openActions(plan()).includes('pause'), plans.act('p', 'pause')]).toEqual([false, 'ok']);
});

it('gives a node up on a second skip, but not on a double tap', () => {
  begun();
  const skipAfter = (ms) => {
    plans.wait(ms);
    plans.act('p', 'skip', ana, on(0));
    return plan().steps[0].maintenance.abandoned;
  };
  expect([0, 0, 30_000].map(skipAfter)).toEqual([undefined, undefined, true]);
});

it('does not call a node done that it may have closed and cannot open', () => {
  begun();
  plans.send('p', {
    type: 'recover',
    clusterId: 'eu',
    writes: [{ uid: 'n0', ...tainted, proof: 'unconfirmed' }],
  });
  for (const to of ['out', 'returning', 'done']) plans.report('p', 0, { to });
  expect(plan().steps[0]).toMatchObject({ status: 'conflict', reason: { code: 'step_unconfirmed_stays' } });
});

it('numbers later batches anew when one is cut short, in other clusters too', () => {
  plans.add('p', { at: 'eu 0 eu 0 eu 1 us 2', rolling: {} });
  plans.act('p', 'apply');
  plans.takeBatch('p', 1);
  expect([plan().steps.map(({ wave }) => wave), plan().waveCount]).toEqual([[0, 1, 2, 3], 4]);
});

describe('in any order of events', () => {
  const settings = { seed: 16, numRuns: 600 };

  it('a rolling plan takes nodes only when it may, and forgets none', () => {
    const check = (before, event, { plan: after }) => {
      const moved = (phase) =>
        after.steps.some((step, at) => step.phase === phase && before.steps[at].phase !== phase);
      const held = after.steps.filter(isHeld);
      const laws = {
        'no more than a batch is out': held.length <= 2 && held.every(({ wave }) => wave === after.wave),
        'a batch starts only after the last is back': !moved('emptying') || !before.steps.some(isHeld),
        'a batch starts only while it is applying':
          !moved('emptying') || (before.status === 'applying' && !before.outcome),
        'a batch starts only in its window':
          !moved('emptying') ||
          !after.method.rolling.window ||
          [2, 3].includes(new Date(held[0].maintenance.takenAt).getUTCHours()),
        'a paused plan calls no node empty': !moved('out') || before.status === 'applying',
        'only a plan that is under way has a node out': held.length === 0 || isUnderWay(after),
        'an edit is on record only while its node is out, or was given up': after.steps.every(
          (step) => !step.written || isHeld(step) || step.maintenance.abandoned,
        ),
        'a node that is out has a runner': held.every(({ clusterId }) =>
          after.running.some((one) => one.clusterId === clusterId),
        ),
        'it is paused exactly while it has a pause':
          (after.status === 'paused') === Boolean(after.run?.pause),
        'applied means that every node is done':
          after.status !== 'applied' || after.steps.every(({ phase }) => phase === 'done'),
      };
      const broken = Object.keys(laws).find((law) => !laws[law]);
      if (broken) throw new Error(`After ${event.type} on ${before.status}, this is false: ${broken}`);
    };
    expect(
      fc.check(
        fc.property(rollingStory, (story) => void playRolling(story, check)),
        settings,
      ),
    ).toMatchObject({ errorInstance: null, failed: false });
  });

  it('a cancel brings every node back with no more help', () => {
    const endings = new Set();
    const comesBack = (story) => {
      const played = playRolling(story);
      played.act('p', 'cancel');
      played.tend('p');
      const { status, steps, finishedAt } = played.get('p');
      endings.add(status);
      return (
        finishedAt !== null &&
        steps.every((step) => !isHeld(step) && (!step.written || step.maintenance.abandoned))
      );
    };
    fc.assert(fc.property(rollingStory, comesBack), settings);
    expect([...endings]).toEqual(expect.arrayContaining(['cancelled', 'applied', 'failed']));
  });
});
