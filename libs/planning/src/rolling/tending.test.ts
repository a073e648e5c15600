import { reason, stateOf } from '@taintdeck/scheduling';
import { passersBy } from '../assess/passers-by';
import { app, budget, cordoning, nodesIn, rolling } from '../maintenance.test-kit';
import { emptyingOf } from './emptying';
import { baselineOf } from './recovery';
import { nextOnNode } from './tending';

const [first, other] = nodesIn('a1 a2');
const closed = { ...first, unschedulable: true, bootId: 'old' };
const { steps, method } = cordoning([first, other], 'a1');
const nothingYet = { evictOnce: {}, gone: new Set(), refusals: new Map() };
const limits = {
  mayGoDown: new Set(),
  mostEvictions: 100,
  evicted: 0,
  isTakenElsewhere: () => false,
  isPassing: passersBy({ evictions: [] }),
};
const codesOf = (waits) => waits?.map((wait) => wait.reason.code);

function emptying(records, memory = {}, own = {}) {
  const state = stateOf([closed, other, ...records.flat()]);
  const found = emptyingOf(state, { steps, method }, { ...nothingYet, ...memory }, { ...limits, ...own });
  return { ...found, due: found.due.map(({ pod }) => pod), waits: codesOf(found.waits.get('a1')) };
}

describe('emptying', () => {
  it('keeps the last ready pod of a workload until another is ready, unless its outage was confirmed', () => {
    const twins = app('twins', 'a1 a1');
    expect(emptying([twins])).toMatchObject({
      due: ['twins-0'],
      waits: ['wait_last_ready', 'wait_evicting'],
    });
    expect(emptying([twins], { gone: new Set(['twins-0']) }).due).toEqual([]);
    expect(emptying([app('twins', 'a1 a1 a2')]).due).toEqual(['twins-0', 'twins-1']);
    expect(emptying([twins], {}, { mayGoDown: new Set(['ReplicaSet/shop/twins']) }).due).toHaveLength(2);
  });

  it('does not count on a pod that another run is evicting', () => {
    const web = app('web', 'a1 a2');
    expect(emptying([web]).due).toEqual(['web-0']);
    expect(emptying([web], {}, { isTakenElsewhere: (uid) => uid === 'web-1' })).toMatchObject({
      due: [],
      waits: ['wait_last_ready'],
    });
  });

  it('keeps the majority of a StatefulSet, unless a budget says what it needs', () => {
    const voters = (homes) => app('zk', homes, { kind: 'StatefulSet' });
    expect(emptying([voters('a1 a1 a2')])).toMatchObject({
      due: ['zk-0'],
      waits: ['wait_quorum', 'wait_evicting'],
    });
    const oneDown = voters('a1 a2 a2').map((each) =>
      each.name === 'zk-2' ? { ...each, ready: false } : each,
    );
    expect(emptying([oneDown])).toMatchObject({ due: [], waits: ['wait_quorum'] });
    expect(emptying([oneDown, budget('zk', 2)]).due).toEqual(['zk-0']);
  });

  it('lets a Job finish, unless its eviction was confirmed', () => {
    const job = app('report', 'a1 a2', { kind: 'Job', details: { runsToEnd: true } });
    expect(emptying([job])).toMatchObject({ due: [], waits: ['wait_finishing'] });
    const isPassing = passersBy({ evictions: [{ group: 'Job/shop/report' }] });
    expect(emptying([job], {}, { isPassing }).due).toEqual(['report-0']);
  });

  it('evicts no more than was confirmed, and nothing that lacks consent', () => {
    const web = app('web', 'a1 a1 a2');
    expect(emptying([web], {}, { evicted: 99 }).due).toEqual(['web-0']);
    expect(emptying([web], {}, { evicted: 100 })).toMatchObject({
      due: [],
      waits: Array(2).fill('wait_evictions_spent'),
    });
    expect(emptying([app('cache', 'a1 a2', { details: { hasEmptyDir: true } })])).toMatchObject({
      due: [],
      waits: ['consent_missing'],
    });
  });

  it('asks for one pod of a workload that was refused, behind the others', () => {
    const refusals = new Map([['ReplicaSet/shop/db', reason('kube_eviction_blocked')]]);
    expect(emptying([app('db', 'a1 a1 a2'), app('web', 'a1 a2')], { refusals }).due).toEqual([
      'web-0',
      'db-0',
    ]);
  });

  it('waits for a pod that is terminating, and not for a daemon, a mirror or a finished one', () => {
    const staying = [
      app('logs', 'a1', { kind: 'DaemonSet' }),
      app('static', 'a1', { mirror: true }),
      app('done', 'a1', { phase: 'Succeeded' }),
    ];
    expect(emptying(staying).waits).toEqual([]);
    expect(emptying([app('slow', 'a1', { terminating: true })])).toMatchObject({
      due: [],
      waits: ['wait_terminating'],
    });
  });

  it('evicts a pod that tolerates the cordon once, and leaves its replacement', () => {
    const spec = { tolerations: [{ operator: 'Exists' }] };
    const { due, evictOnce } = emptying([app('any', 'a1 a2', { spec })]);
    expect(due).toEqual(['any-0']);
    expect(emptying([app('any', 'a2 a1', { spec })], { evictOnce })).toMatchObject({ due: [], waits: [] });
  });
});

describe('a node', () => {
  const emptiedAt = '2027-01-09T02:00:00Z';
  const before = [app('web', 'a1 a2'), app('logs', 'a1', { kind: 'DaemonSet' })].flat();
  const baseline = baselineOf(stateOf([closed, other, ...before]), steps[0]);

  function next(phase, records, { hold = { holdSeconds: 60 }, seconds = 0, plan = {}, step = {} } = {}) {
    const maintenance = { baseline, emptiedAt, bootId: 'old', ...step };
    const whole = {
      status: 'applying',
      method: { rolling: { ...rolling, holdSeconds: undefined, ...hold } },
      ...plan,
    };
    const now = new Date(Date.parse(emptiedAt) + seconds * 1000);
    const state = stateOf([other, ...records.flat()]);
    const move = nextOnNode(
      state,
      whole,
      { ...steps[0], phase, maintenance },
      { waits: new Map([['a1', []]]) },
      now,
    );
    return [move.to, move.ending?.reason?.code, ...(codesOf(move.waits) ?? [])].filter(Boolean).join(' ');
  }
  const rebooted = { hold: { until: 'rebooted' } };
  const byPerson = { plan: { status: 'paused', run: { pause: { by: { name: 'ana' } } } } };

  it.each([
    ['emptying', 'is empty', [closed], {}, 'out'],
    ['emptying', 'is empty while the plan is paused', [closed], byPerson, ''],
    ['emptying', 'has been uncordoned', [first], {}, 'returning step_reopened'],
    ['emptying', 'has gone', [], {}, 'returning step_node_removed'],
    ['out', 'has time left', [closed], { seconds: 59 }, 'wait_hold'],
    ['out', 'has had its time', [closed], { seconds: 60 }, 'returning'],
    ['out', 'has had its time, after a person paused', [closed], { seconds: 60, ...byPerson }, 'wait_hold'],
    [
      'out',
      'has rebooted, but waits for a release',
      [{ ...closed, bootId: 'new' }],
      { hold: { until: 'released' } },
      'wait_release',
    ],
    ['out', 'has not rebooted', [closed], rebooted, 'wait_reboot'],
    [
      'out',
      'has rebooted and is not Ready',
      [{ ...closed, bootId: 'new', ready: false }],
      rebooted,
      'wait_node_ready',
    ],
    ['out', 'has rebooted', [{ ...closed, bootId: 'new' }], rebooted, 'returning'],
    [
      'out',
      'has been made anew and is not Ready',
      [{ ...first, uid: 'new', ready: false }],
      rebooted,
      'wait_replacement',
    ],
    ['out', 'has been made anew', [{ ...first, uid: 'new' }], rebooted, 'returning step_node_replaced'],
    ['out', 'has gone, with time left', [], {}, 'wait_replacement'],
    ['out', 'has gone, and has had its time', [], { seconds: 60 }, 'returning step_node_removed'],
    ['out', 'has gone, and is not released', [], { hold: { until: 'released' } }, 'wait_replacement'],
    ['out', 'has been uncordoned', [first], {}, 'returning step_opened_by_another'],
    [
      'out',
      'has been uncordoned before a reboot',
      [{ ...first, bootId: 'old' }],
      rebooted,
      'returning step_opened_before_reboot',
    ],
    [
      'out',
      'has been uncordoned after one',
      [{ ...first, bootId: 'new' }],
      rebooted,
      'returning step_opened_by_another',
    ],
    ['returning', 'has somebody else’s cordon', [closed, before], {}, 'done step_stays_closed'],
    ['returning', 'is back', [first, before], {}, 'done'],
    ['returning', 'is silent', [{ ...first, ready: null, silent: true }, before], {}, 'wait_node_ready'],
    [
      'returning',
      'has pods that are starting',
      [first, before.map((each) => ({ ...each, ready: false }))],
      {},
      'wait_daemon wait_workload',
    ],
    ['returning', 'had a workload that is now smaller', [first, app('web', 'a2')], {}, 'done'],
    ['returning', 'has been given up', [{ ...first, ready: false }], { step: { abandoned: true } }, 'done'],
  ])('that is %s and %s', (phase, _what, records, circumstances, expected) => {
    expect(next(phase, records, circumstances)).toBe(expected);
  });

  it('is not kept waiting by pods that run to an end', () => {
    const [, task] = app('build', 'a1', { kind: 'TaskRun', details: { runsToEnd: true } });
    const { workloads } = baselineOf(stateOf([closed, other, task, ...before]), steps[0]);
    expect(workloads.map(({ name }) => name)).toEqual(['web']);
  });
});
