import { defaultClusterSettings, assessImpact, stateAfter, stateOf } from '../index';
import { codes, controller, exists, node, ownedBy, pod } from '../records.test-kit';
import { app, byPod, impactOfTaint, job, names, retolerating, subject, tainting } from './edits.test-kit';

const onN1 = (name, tolerations = [], fields = {}) =>
  pod(name, { tolerations }, { nodeName: 'n1', ...fields });
const forSeconds = (key, seconds) => exists(key, 'NoExecute', seconds);

describe('a NoExecute taint', () => {
  it('deletes each pod at the time that its first matching toleration gives', () => {
    const pods = [
      onN1('plain'),
      onN1('zero', [forSeconds('a', 0)]),
      onN1('hour', [forSeconds('a', 3600)]),
      onN1('shadowed', [forSeconds('', 300), forSeconds('a')]),
      onN1('stays', [forSeconds('a')]),
      onN1('elsewhere', [], { nodeName: 'n2' }),
    ];
    const impact = impactOfTaint([node('n1'), node('n2'), pods], ['n1'], ['a:NoExecute']);
    expect(byPod(impact)).toEqual({ plain: 0, zero: 0, hour: 3600, shadowed: 300 });
  });

  it('says what becomes of each pod, worst first, and leaves out one that is terminating', () => {
    const impact = impactOfTaint(
      [
        [node('n1', [], { labels: { pool: 'a' } }), node('n2')],
        app('StatefulSet', 'db', ['n1']),
        app('StatefulSet', 'pinned', ['n1'], { nodeSelector: { pool: 'a' } }),
        app('DaemonSet', 'agent', ['n1']),
        app('Job', 'once', ['n1'], {}, job({ retriesLeft: 0 })),
        onN1('bare'),
        onN1('custom', [], ownedBy('Workflow', 'flow')),
        onN1('static', [], { mirror: true }),
        onN1('done', [], { phase: 'Succeeded' }),
        onN1('leaving', [], { terminating: true }),
      ],
      ['n1'],
      ['a:NoExecute'],
    );
    expect(Object.entries(byPod(impact, 'fate'))).toEqual([
      ['bare', 'lost'],
      ['once-0', 'job-fails'],
      ['pinned-0', 'no-node'],
      ['agent-0', 'not-replaced'],
      ['custom', 'up-to-owner'],
      ['db-0', 'replaced'],
      ['static', 'mirror'],
      ['done', 'finished'],
    ]);
    expect(names(impact.stranded)).toEqual(['bare', 'pinned']);
  });

  it.each([
    [{ retriesLeft: 2 }, 'replaced'],
    [{ retriesLeft: 1 }, 'job-fails'],
    [{ retriesLeft: 0, ignoresDisruption: true }, 'replaced'],
  ])('counts two deleted pods against a Job with %j', (progress, fate) => {
    const records = [node('n1'), node('n2'), app('Job', 'work', ['n1', 'n1'], {}, job(progress))];
    expect(byPod(impactOfTaint(records, ['n1'], ['a:NoExecute']), 'fate')['work-0']).toBe(fate);
  });

  it('gives a pod from a manifest the tolerations that admission would add', () => {
    const records = [node('n1'), onN1('unstored', [], { admitted: false })];
    const impact = impactOfTaint(records, ['n1'], ['node.kubernetes.io/not-ready:NoExecute']);
    expect(byPod(impact)).toEqual({ unstored: 300 });
  });

  it('has the DaemonSet controller delete a pod that tolerates it when the template does not', () => {
    const patched = onN1('agent-0', [forSeconds('a')], ownedBy('DaemonSet', 'agent'));
    const impact = impactOfTaint(
      [node('n1'), controller('DaemonSet', 'agent'), patched],
      ['n1'],
      ['a:NoExecute'],
    );
    expect(impact.evictions).toMatchObject([{ cause: 'daemonset-controller', afterSeconds: 0 }]);
  });
});

describe('a timer that is running', () => {
  const timed = [
    node('n1', ['a:NoExecute']),
    onN1('p', [forSeconds('a', 20), forSeconds('zero', 0), forSeconds('long', 100), forSeconds('ever')]),
  ];

  it.each([
    [['zero:NoExecute'], {}, []],
    [['a-', 'long:NoExecute'], { p: 20 }, []],
    [['other:NoExecute'], { p: 0 }, []],
    [['a-'], {}, ['p']],
    [['a-', 'ever:NoExecute'], {}, ['p']],
  ])('meets the edit %j', (specs, evictions, rescued) => {
    const impact = impactOfTaint(timed, ['n1'], specs);
    expect([byPod(impact), names(impact.rescued)]).toEqual([evictions, rescued]);
  });

  it.each([
    ['shortened', [forSeconds('a', 1)], []],
    ['followed by an unlimited toleration', [forSeconds('a', 20), forSeconds('')], []],
    ['preceded by one', [forSeconds(''), forSeconds('a', 20)], ['p']],
  ])('is %s on the live pod', (_name, tolerations, rescued) => {
    const impact = assessImpact(stateOf(timed), retolerating('Pod', 'p', tolerations));
    expect([impact.evictions, names(impact.rescued)]).toEqual([[], rescued]);
  });
});

describe('a toleration edit', () => {
  const tolerations = [forSeconds('a'), exists('b', 'NoSchedule')];
  const nodes = [node('n1', ['a:NoExecute']), node('n2', ['b:NoSchedule']), node('n3')];

  it('starts a timer when seconds are put on a live pod under an owner', () => {
    const state = stateOf([...nodes, ...app('StatefulSet', 'db', ['n1', 'n1'], { tolerations })]);
    expect(byPod(assessImpact(state, retolerating('Pod', 'db-1', [forSeconds('a', 5)])))).toEqual({
      'db-1': 5,
    });
  });

  it('leaves running pods alone when it changes a template', () => {
    const state = stateOf([...nodes, ...app('StatefulSet', 'db', ['n1'], { tolerations })]);
    const edit = retolerating('StatefulSet', 'db', []);
    expect(assessImpact(state, edit).evictions).toEqual([]);
    const after = stateAfter(state, edit);
    expect(after.workload(subject('StatefulSet', 'db')).spec.tolerations).toEqual([]);
    expect(after.podsOn('n1')[0].spec.tolerations).toEqual(tolerations);
    expect(after.nodes).toBe(state.nodes);
  });

  it.each([
    ['RollingUpdate', {}, ['agent-0', 'agent-1'], { now: 2, atNextRollout: 0 }],
    ['OnDelete', {}, ['agent-0'], { now: 1, atNextRollout: 1 }],
    ['RollingUpdate', ownedBy('Installation', 'net'), ['agent-0', 'agent-1'], { now: 2, atNextRollout: 0 }],
  ])('takes nodes from a DaemonSet under %s %j', (updateStrategy, owner, deleted, loss) => {
    const agent = app(
      'DaemonSet',
      'agent',
      ['n1', 'n2', 'n3'],
      { tolerations },
      { updateStrategy, ...owner },
    );
    const impact = assessImpact(stateOf([...nodes, ...agent]), retolerating('DaemonSet', 'agent', []));
    expect(names(impact.evictions)).toEqual(deleted);
    expect(impact.daemonSets).toMatchObject([{ ...loss, nodesAfter: 1 }]);
  });

  it('reaches a ReplicaSet that a Deployment owns, and leaves the Deployment as it is', () => {
    const replicaSet = app('ReplicaSet', 'web-1', ['n3'], {}, ownedBy('Deployment', 'web'));
    const state = stateOf([...nodes, controller('Deployment', 'web'), ...replicaSet]);
    const after = stateAfter(state, retolerating('ReplicaSet', 'web-1', tolerations));
    expect(after.controllerOf(after.podsOn('n3')[0]).template.tolerations).toEqual(tolerations);
    expect(after.workloads).toBe(state.workloads);
  });
});

describe('the state after an edit', () => {
  it('has the new taints and lacks the deleted pods, while the state before is untouched', () => {
    const state = stateOf([node('n1'), node('n2'), ...app('StatefulSet', 'db', ['n1', 'n2'])]);
    const after = stateAfter(state, tainting(state, ['n1'], ['a:NoExecute']));
    expect(after.node('n1').taints).toEqual([{ key: 'a', effect: 'NoExecute' }]);
    expect([after.podCount, after.podsOn('n1'), names(after.podsOf(after.workloads[0]))]).toEqual([
      1,
      [],
      ['db-1'],
    ]);
    expect([state.podsOn('n1').length, state.node('n1').taints]).toEqual([1, []]);
  });
});

describe('what cannot be read', () => {
  it.each([
    ['Pod', ['impact_pods_unreadable']],
    ['PodDisruptionBudget', ['impact_budgets_unreadable']],
    ['DaemonSet', ['impact_kind_unreadable']],
    ['RuntimeClass', []],
  ])('makes the impact unknown if it matters: %s', (kind, unknown) => {
    const state = stateOf([node('n1')], defaultClusterSettings, [kind]);
    const impact = assessImpact(state, tainting(state, ['n1'], ['a:NoExecute']));
    expect([impact.complete, codes(impact.unknown)]).toEqual([unknown.length === 0, unknown]);
  });
});
