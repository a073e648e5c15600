import { atOnce, drainSteps, harmGrowth, assessImpact, stateOf } from '../index';
import { controller, exists, node, pod, taint } from '../records.test-kit';
import { app, budget, byPod, impactOfTaint, job, names, subject, tainting } from './edits.test-kit';

const three = [node('n1'), node('n2'), node('n3')];
const all = ['n1', 'n2', 'n3'];
const evict = ['a:NoExecute'];
const status = (currentHealthy, desiredHealthy) => ({
  status: {
    currentHealthy,
    desiredHealthy,
    expectedPods: currentHealthy,
    disruptionsAllowed: Math.max(0, currentHealthy - desiredHealthy),
  },
});

describe('where future pods may go', () => {
  it('strands a workload that loses its last node, but none that is idle or had no node', () => {
    const impact = impactOfTaint(
      [
        three,
        controller('Deployment', 'web'),
        controller('Deployment', 'tolerant', { tolerations: [exists('a')] }),
        controller('Deployment', 'off', {}, { replicas: 0 }),
        controller('Job', 'done', {}, job({ finished: true })),
        controller('Deployment', 'homeless', { nodeSelector: { pool: 'none' } }),
      ],
      all,
      ['a:NoSchedule'],
    );
    expect(impact.stranded).toMatchObject([{ ...subject('Deployment', 'web'), nodesBefore: 3 }]);
  });

  it('strands by a cordon, and gives the node back at an uncordon although its taint is still listed', () => {
    const mirrored = [taint('node.kubernetes.io/unschedulable:NoSchedule')];
    const impact = (before, taints, unschedulable) =>
      assessImpact(stateOf([before, controller('Deployment', 'web')]), {
        nodes: [{ name: 'n1', taints, unschedulable }],
        workloads: [],
      });
    expect(names(impact(node('n1'), [], true).stranded)).toEqual(['web']);
    expect(names(impact(node('n1', mirrored, { unschedulable: true }), mirrored, false).gains)).toEqual([
      'web',
    ]);
  });

  it('says who gains how many nodes by a removal', () => {
    const nodes = [node('n1', ['a:NoSchedule']), node('n2', ['a:NoSchedule', 'b:NoSchedule'])];
    const workloads = ['a', 'b', 'c'].map((key) =>
      controller('Deployment', key, { tolerations: [exists(key)] }),
    );
    const { gains } = impactOfTaint([nodes, workloads], ['n1', 'n2'], ['a-']);
    expect(gains).toMatchObject([
      { name: 'b', nodes: 2 },
      { name: 'c', nodes: 1 },
    ]);
  });

  it('warns that a DaemonSet loses a NoSchedule node at its next rollout, and evicts nothing', () => {
    const impact = impactOfTaint([three, app('DaemonSet', 'agent', all)], ['n1'], ['a:NoSchedule']);
    expect(impact).toMatchObject({
      evictions: [],
      daemonSets: [{ now: 0, atNextRollout: 1, nodesAfter: 2 }],
    });
  });

  it('counts the nodes where a daemon pod had outlived a NoSchedule taint', () => {
    const closed = [node('n1', ['old:NoSchedule']), node('n2', ['old:NoSchedule']), node('n3')];
    const lossOn = (targets) => impactOfTaint([closed, app('DaemonSet', 'agent', all)], targets, evict);
    expect(lossOn(all).daemonSets).toMatchObject([{ now: 3, atNextRollout: 0, nodesAfter: 0 }]);
    expect(lossOn(['n1'])).toMatchObject({ stranded: [], daemonSets: [{ now: 1, nodesAfter: 1 }] });
  });

  it('names a loop that the edit starts, unless a fence prevents it or it ran already', () => {
    const web = controller('Deployment', 'web', { tolerations: [exists('a', 'NoExecute', 10)] });
    expect(impactOfTaint([three, web], ['n1'], evict).loops).toMatchObject([
      { name: 'web', afterSeconds: 10, nodes: 1 },
    ]);
    expect(impactOfTaint([three, web], ['n1'], [...evict, 'a:NoSchedule']).loops).toEqual([]);
    expect(impactOfTaint([node('n1', evict), web], ['n1'], ['b:PreferNoSchedule']).loops).toEqual([]);
  });

  it('warns of replacements that could land on a later target, unless the targets are fenced', () => {
    const web = app('StatefulSet', 'web', ['n1']);
    const again = (nodes, targets, more) => impactOfTaint([nodes, web], targets, evict, more).reEvicted;
    expect(again(three, ['n1', 'n2'])).toMatchObject([{ name: 'web', pods: 1, nodes: 1 }]);
    expect(again(three, ['n1', 'n2'], { waves: [['n1'], ['n2']] })).toHaveLength(1);
    expect(again(three, ['n1', 'n2'], { waves: [['n2'], ['n1']] })).toEqual([]);
    expect(again(three, ['n1'])).toEqual([]);
    expect(again(three, ['n1', 'n2'], { strategy: 'drain' })).toEqual([]);
    expect(again([node('n1'), node('n2', ['a:NoSchedule']), node('n3')], ['n1', 'n2'])).toEqual([]);
  });
});

it('lists a workload that loses many pods for good before a bare pod', () => {
  const { workloads } = impactOfTaint(
    [
      three,
      app('StatefulSet', 'web', all),
      pod('bare', {}, { nodeName: 'n1', phase: 'Running', ready: true }),
    ],
    all,
    evict,
  );
  expect(workloads).toMatchObject([
    { name: 'web', readyAfter: 0 },
    { name: 'bare', readyBefore: 1, readyAfter: 0 },
  ]);
});

describe('disruption budgets', () => {
  const web = app('StatefulSet', 'web', all);

  it('breaks one that allows no disruption, deleting the pod at once', () => {
    const impact = impactOfTaint([three, web, budget('web', status(3, 3))], ['n1'], evict);
    expect(byPod(impact)).toEqual({ 'web-0': 0 });
    expect(impact.budgets).toEqual([
      { namespace: 'default', name: 'web', healthy: 3, desiredHealthy: 3, allowed: 0, evicted: 1 },
    ]);
    expect(impact.workloads).toMatchObject([{ name: 'web', fate: 'replaced', breaks: ['web'] }]);
  });

  it.each([
    [status(3, 2), 1],
    [{ minAvailable: 1 }, 2],
    [{ minAvailable: '50%' }, 1],
    [{ maxUnavailable: 0 }, 0],
    [{ maxUnavailable: '34%' }, 2],
  ])('lets %j lose %i of three pods, and no more', (fields, allowed) => {
    const broken = (count) =>
      impactOfTaint([three, web, budget('web', fields)], all.slice(0, count), evict).budgets;
    expect(broken(allowed)).toEqual([]);
    expect(broken(allowed + 1)).toMatchObject([{ allowed }]);
  });

  it('ignores a budget of another namespace, one without a selector, and a pod that is not ready', () => {
    const others = [
      budget('web', { ...status(3, 3), namespace: 'other' }),
      budget('none', { ...status(3, 3), selector: null }),
    ];
    expect(impactOfTaint([three, web, others], all, evict).budgets).toEqual([]);
    const sick = web.map((record) => (record.name === 'web-0' ? { ...record, ready: false } : record));
    expect(impactOfTaint([three, sick, budget('web', status(2, 2))], ['n1'], evict).budgets).toEqual([]);
    expect(impactOfTaint([three, sick, budget('web', status(2, 3))], ['n1'], evict).budgets).toHaveLength(1);
  });

  it('takes pods as healthy when a file gives no readiness', () => {
    const unsaid = web.map((record) => ({ ...record, ready: false }));
    const { budgets } = impactOfTaint(
      [three, unsaid, budget('web', { minAvailable: 2 })],
      ['n1', 'n2'],
      evict,
    );
    expect(budgets).toMatchObject([{ healthy: 3, allowed: 1, evicted: 2 }]);
  });

  it('has a drain wait on them, except over daemon pods, which it does not move', () => {
    const records = [
      three,
      web,
      app('DaemonSet', 'agent', all),
      budget('web', status(3, 3)),
      budget('agent', status(3, 3)),
    ];
    const impact = impactOfTaint(records, ['n1'], evict, { strategy: 'drain' });
    expect([names(impact.waitsOn), names(impact.budgets)]).toEqual([['web'], ['agent']]);
    expect(names(impact.workloads.filter(({ breaks }) => breaks))).toEqual(['agent']);
  });
});

describe('the capacity estimate', () => {
  it('packs replacements into what is free, largest first, and names what runs out', () => {
    const needing = (cpu) => ({ requests: { cpu } });
    const records = [
      [node('n1', [], { allocatable: { cpu: 16000 } }), node('n2'), node('n3', ['b:NoSchedule'])],
      app('StatefulSet', 'resident', ['n2'], needing(500)),
      app('StatefulSet', 'big', ['n1', 'n1', 'n1'], needing(1500)),
      app('StatefulSet', 'small', ['n1'], needing(500)),
    ];
    expect(impactOfTaint(records, ['n1'], evict).capacity).toMatchObject([
      { name: 'big', replacements: 3, fitting: 2, short: ['cpu'] },
      { name: 'small', replacements: 1, fitting: 1, short: [] },
    ]);
  });

  it('is not made where no node states its capacity', () => {
    const nodes = all.map((name) => node(name, [], { allocatable: {} }));
    expect(impactOfTaint([nodes, app('StatefulSet', 'web', ['n1'])], ['n1'], evict).capacity).toEqual([]);
  });
});

describe('a drain', () => {
  const drain = (records, specs, more) => {
    const state = stateOf(records.flat());
    return atOnce(drainSteps(state, tainting(state, ['n1'], specs, more)));
  };
  const twin = [taint('a=x:NoSchedule')];

  it.each([
    [[], ['a=x:NoExecute'], twin, twin],
    [[], ['a=x:NoExecute', 'a=x:NoSchedule'], twin, []],
    [['a=y:NoSchedule'], ['a=x:NoExecute'], [], []],
    [['a=x:NoSchedule'], ['a=x:NoExecute', 'a:NoSchedule-'], [], []],
  ])('fences a node with %j for %j', (has, specs, taints, temporary) => {
    expect(drain([node('n1', has)], specs).fences).toEqual([{ node: 'n1', taints, temporary }]);
  });

  it('moves what the taint would delete, and is blocked by pods that would pass the fence', () => {
    const passing = { tolerations: [exists('', 'NoSchedule'), exists('a', 'NoExecute', 60)] };
    const { pods, blockers } = drain(
      [
        three,
        app('StatefulSet', 'web', ['n1']),
        app('StatefulSet', 'sneak', ['n1'], passing),
        app('StatefulSet', 'stays', ['n1'], { tolerations: [exists('a')] }),
        app('StatefulSet', 'named', ['n1'], { nodeName: 'n1' }),
        app('DaemonSet', 'agent', ['n1']),
        pod('bare', {}, { nodeName: 'n1' }),
        pod('static', {}, { nodeName: 'n1', mirror: true }),
      ],
      evict,
    );
    expect(names(pods)).toEqual(['bare', 'named-0', 'sneak-0', 'web-0']);
    expect(names(blockers)).toEqual(['named-0', 'sneak-0']);
  });

  it('is not blocked by a pod whose replacement the same edit lets stay', () => {
    const workloads = [{ subject: subject('StatefulSet', 'web'), tolerations: [exists('a')] }];
    const { pods, blockers } = drain([three, app('StatefulSet', 'web', ['n1'])], evict, { workloads });
    expect([names(pods), blockers]).toEqual([['web-0'], []]);
  });
});

describe('harm since the preview', () => {
  const impact = (...records) => impactOfTaint([three, ...records], ['n1'], evict);
  const web = (count) => app('StatefulSet', 'web', Array(count).fill('n1'));
  const runner = (name) => pod(name, {}, { nodeName: 'n1', generateName: 'runner-' });

  it('has not grown when a replica, or an ownerless pod of the same family, was replaced', () => {
    const replaced = web(2).map((record) =>
      record.name === 'web-0' ? { ...record, name: 'web-9' } : record,
    );
    expect(harmGrowth(impact(web(2), runner('runner-a')), impact(replaced, runner('runner-b')))).toBeNull();
    expect(harmGrowth(impact(), impact())).toBeNull();
  });

  it('has grown at one eviction more than was confirmed', () => {
    const growth = (count, spare?) => harmGrowth(impact(web(10)), impact(web(count)), { spare });
    expect([growth(9), growth(10), growth(12, 2)]).toEqual([null, null, null]);
    expect(growth(11).evictions).toEqual({ shown: 10, now: 11 });
    expect(growth(13, 2).evictions).toEqual({ shown: 12, now: 13 });
  });

  it('has grown when the same number of evictions does more harm', () => {
    const api = (count) => app('StatefulSet', 'api', Array(count).fill('n1'));
    const guarded = (count) => [web(count), budget('web', status(count, count))];
    expect(harmGrowth(impact(...guarded(1), api(3)), impact(...guarded(3), api(1)))).toMatchObject({
      budgets: [{ name: 'web' }],
      evictions: null,
    });
    const runners = [runner('runner-a'), runner('runner-b')];
    expect(harmGrowth(impact(web(2), runners[0]), impact(web(1), runners))).toMatchObject({
      neverReturn: [{ kind: 'Pod' }],
      evictions: null,
    });
    expect(harmGrowth(impact(runners[0]), impact(runners), { spare: 1 })).toBeNull();
    const loops = [subject('Deployment', 'api')];
    expect(harmGrowth(impact(), { ...impact(), loops }).evicted).toEqual(loops);
  });

  it('names another workload evicted or stranded, and another budget broken', () => {
    expect(
      harmGrowth(impact(web(10)), impact(web(10), runner('runner-a'), budget('web', status(10, 10)))),
    ).toEqual({
      evicted: [subject('Pod', 'runner-a')],
      neverReturn: [subject('Pod', 'runner-a')],
      stranded: [subject('Pod', 'runner-a')],
      budgets: [subject('PodDisruptionBudget', 'web')],
      pending: [],
      outages: [subject('Pod', 'runner-a')],
      evictions: { shown: 10, now: 11 },
      turnedUnknown: false,
    });
  });

  it('has grown when the known turned unknown, but not when it was unknown all along', () => {
    const unknown = { ...impact(), complete: false };
    expect(harmGrowth(impact(), unknown).turnedUnknown).toBe(true);
    expect(harmGrowth(unknown, unknown)).toBeNull();
    const because = (code) => ({ ...unknown, unknown: [{ code, params: {} }] });
    expect(harmGrowth(because('impact_not_judged'), because('impact_pods_unreadable')).turnedUnknown).toBe(
      true,
    );
  });
});
