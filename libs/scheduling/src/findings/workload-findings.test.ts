import fc from 'fast-check';
import { app, job, tainting } from '../impact/edits.test-kit';
import { editedCluster } from '../impact/random-clusters.test-kit';
import { defaultClusterSettings, findingsOf, assessImpact, severities, stateAfter, stateOf } from '../index';
import { controller, exists, node, ownedBy, pod, pool } from '../records.test-kit';
import { afterFix, findingsIn, now, raised } from './findings.test-kit';

const web = (tolerations = [], template = {}) =>
  controller('Deployment', 'web', { tolerations, ...template });
const only = (rule, ...records) => findingsIn(records).find((finding) => finding.rule === rule);
const notReady = ['node.kubernetes.io/not-ready:NoSchedule', 'node.kubernetes.io/not-ready:NoExecute'];
const plain = node('plain');
const ml = node('ml', ['dedicated=ml:NoSchedule'], { labels: { pool: 'ml' } });

describe('cases that surprised real users', () => {
  it('a keyless toleration for 300 s shadows a later one without seconds', () => {
    const later = { key: 'tier', value: 'batch', effect: 'NoExecute' };
    const earlier = exists('', 'NoExecute', 300);
    const finding = only('shadowed-toleration', node('n1', ['tier=batch:NoExecute']), web([earlier, later]));
    expect(finding).toMatchObject({
      severity: 'warning',
      keys: ['tier'],
      consequence: { params: { seconds: 300 } },
    });
    expect(finding.fix.tolerations.set).toEqual([later, earlier]);
  });

  it('a Deployment that tolerates the only node for 10 s loops', () => {
    const finding = only(
      'eviction-loop',
      node('n1', ['hello:NoExecute']),
      web([exists('hello', 'NoExecute', 10)]),
    );
    expect(finding).toMatchObject({
      severity: 'error',
      keys: ['hello'],
      reason: { params: { seconds: 10 } },
    });
  });

  it('a daemon pod behind a new NoSchedule taint is not evicted, and will not return', () => {
    const state = stateOf([node('n1'), node('n2'), ...app('DaemonSet', 'agent', ['n1', 'n2'])]);
    const edit = tainting(state, ['n1'], ['a:NoSchedule']);
    expect(assessImpact(state, edit).evictions).toEqual([]);
    expect(findingsOf(stateAfter(state, edit), { now })).toMatchObject([
      { rule: 'daemonset-will-not-return' },
    ]);
  });
});

describe('unschedulable', () => {
  it('is raised when no node takes a workload that wants pods, for whatever reason', () => {
    expect(raised(ml, web())).toEqual(['unschedulable web']);
    expect(raised(ml, plain, web())).toEqual([]);
    expect(raised(ml, web([], { nodeSelector: { pool: 'mistyped' } }))).toEqual(['unschedulable web']);
    expect(raised(ml, controller('Deployment', 'off', {}, { replicas: 0 }))).toEqual([]);
  });

  it('suggests the dedicated pool before the control plane, and never a node condition', () => {
    const control = node('control', ['node-role.kubernetes.io/control-plane:NoSchedule']);
    expect(only('unschedulable', control, ml, web()).keys).toEqual(['dedicated']);
    expect(only('unschedulable', node('n1', notReady), web()).fix).toBeNull();
  });

  it('advises no toleration for a node that is cordoned as well', () => {
    expect(only('unschedulable', { ...ml, unschedulable: true }, web())).toMatchObject({
      remedy: { code: 'finding_unavailable_remedy' },
      fix: null,
    });
  });

  it('prepares no plan for a Job that cannot be edited', () => {
    expect(only('unschedulable', ml, controller('Job', 'work', {}, job())).fix).toBeNull();
  });

  it('believes a stored pod to which admission added the missing toleration', () => {
    const stored = pod(
      'web-0',
      { tolerations: [exists('dedicated')] },
      { ...ownedBy('ReplicaSet', 'web'), nodeName: 'ml' },
    );
    expect(raised(ml, controller('ReplicaSet', 'web'), stored)).toEqual([]);
  });
});

describe('eviction-loop', () => {
  const brief = [exists('a', 'NoExecute', 10)];

  it('needs an owner, and a way onto the node', () => {
    expect(
      only('eviction-loop', node('n1', ['a:NoExecute']), pod('bare', { tolerations: brief })),
    ).toBeUndefined();
    expect(only('eviction-loop', node('n1', ['a:NoExecute', 'a:NoSchedule']), web(brief))).toBeUndefined();
  });

  it('catches a preset nodeName that meets an untolerated taint', () => {
    const finding = only('eviction-loop', node('n1', ['a:NoExecute']), web([], { nodeName: 'n1' }));
    expect(finding.reason.code).toBe('finding_loop_node_name');
  });
});

describe('tolerations that mislead', () => {
  it('are not shadowed by an earlier one that is longer, or for another key or value', () => {
    const equal = (value, tolerationSeconds) => ({ key: 'a', value, effect: 'NoExecute', tolerationSeconds });
    for (const list of [
      [equal('x', 60), equal('x', 10)],
      [equal('x', 10), equal('y')],
      [equal('x', 10), exists('b')],
    ]) {
      expect(only('shadowed-toleration', plain, web(list))).toBeUndefined();
    }
  });

  it('shadow what the DaemonSet controller adds', () => {
    expect(
      raised(plain, controller('DaemonSet', 'agent', { tolerations: [exists('', 'NoExecute', 20)] })),
    ).toEqual(['shadowed-toleration agent']);
  });

  it('suppress a default only when nothing else matches the real taint', () => {
    const useless = { key: 'node.kubernetes.io/not-ready', operator: 'Equal', value: 'x' };
    expect(raised(plain, web([useless]))).toEqual(['suppressed-default web']);
    expect(raised(plain, web([useless, exists('', 'NoExecute')]))).toEqual([]);
    expect(raised(plain, web([{ ...useless, effect: 'NoSchedule' }]))).toEqual([]);
    expect(raised(plain, controller('DaemonSet', 'agent', { tolerations: [useless] }))).toEqual([]);
  });

  it('tolerate everything, which only DaemonSets and static pods may', () => {
    const tolerations = [exists()];
    const exempt = [
      controller('DaemonSet', 'agent', { tolerations }),
      pod('etcd', { tolerations }, { mirror: true, nodeName: 'plain' }),
    ];
    expect(raised(plain, exempt, web(tolerations))).toEqual(['tolerates-everything web']);
    expect(raised(plain, web([exists('', 'NoExecute')]))).toEqual([]);
  });
});

describe('a dedicated pool', () => {
  it('has intruders that tolerate it not at all or only by wildcard, one finding each', () => {
    const findings = findingsIn([
      [
        plain,
        ml,
        pod('etcd', {}, { mirror: true, nodeName: 'ml' }),
        pod('done', {}, { phase: 'Succeeded', nodeName: 'ml' }),
      ],
      app('StatefulSet', 'early', ['ml', 'ml', 'plain']),
      app('StatefulSet', 'wild', ['ml'], { tolerations: [exists()] }),
      app('StatefulSet', 'member', ['ml'], { tolerations: [exists(), exists('dedicated')] }),
      app('DaemonSet', 'agent', ['ml'], { tolerations: [exists()] }),
    ]).filter(({ rule }) => rule === 'intruder');
    expect(findings).toMatchObject([
      { subject: { name: 'early' }, reason: { code: 'finding_intruder', params: { count: 2, node: 'ml' } } },
      { subject: { name: 'wild' }, reason: { code: 'finding_wildcard_intruder' } },
    ]);
  });

  it('is not one whose taint a controller owns', () => {
    const fargate = node('fargate', ['eks.amazonaws.com/compute-type=fargate:NoSchedule']);
    expect(raised(plain, fargate, app('StatefulSet', 'db', ['fargate']))).toEqual([]);
  });

  it('keeps a workload only by a selector, or by a device that it alone has', () => {
    const member = [exists('dedicated')];
    expect(raised(plain, ml, web(member))).toEqual(['not-pinned web']);
    expect(raised(plain, ml, web(member, { nodeSelector: { pool: 'ml' } }))).toEqual([]);
    const withDevice = { ...ml, allocatable: { ...ml.allocatable, 'nvidia.com/gpu': 1 } };
    expect(raised(plain, withDevice, web(member, { requests: { 'nvidia.com/gpu': 1 } }))).toEqual([]);
  });
});

describe('unused-toleration', () => {
  it.each([
    [{ key: 'dedicatd', value: 'ml' }, 'key', true],
    [{ key: 'Dedicated', value: 'ml' }, 'key', true],
    [{ key: 'dedicated', value: 'ML' }, 'value', true],
    [{ key: 'dedicated' }, 'value', true],
    [{ key: 'dedicated', value: 'db' }, 'value', false],
    [{ key: 'dedicated', value: 'ml', effect: 'NoExecute' }, 'effect', false],
    [{ key: 'team-b' }, undefined, false],
    [{ key: 'constructor' }, undefined, false],
  ])('of %j names a near miss in %s', (toleration, field, mendable) => {
    const { reason, fix } = only(
      'unused-toleration',
      plain,
      ml,
      node('a', ['team-a:NoSchedule']),
      web([toleration]),
    );
    expect([reason.params.field, fix !== null]).toEqual([field, mendable]);
  });

  it('sees a slip in a short name behind a prefix', () => {
    const gpu = node('gpu', ['nvidia.com/gpu=present:NoSchedule']);
    const { fix } = only('unused-toleration', gpu, web([exists('nvidia.com/gpus')]));
    expect(fix.tolerations.add).toEqual([exists('nvidia.com/gpu')]);
  });

  it('spares well-known keys, and a workload whose pool is scaled to zero', () => {
    expect(raised(plain, web([exists('nvidia.com/gpu'), exists('CriticalAddonsOnly')]))).toEqual([]);
    expect(
      raised(
        plain,
        ml,
        pool('db', ['dedicated=db:NoSchedule'], { labels: { pool: 'db' } }),
        web([{ key: 'dedicated', value: 'db' }], { nodeSelector: { pool: 'db' } }),
      ),
    ).toEqual([]);
  });
});

describe('noise', () => {
  it('comes from no passing condition', () => {
    const ailing = [node('n1', notReady), node('n2', ['node.kubernetes.io/unreachable:NoExecute'])];
    expect(
      raised(plain, ailing, app('StatefulSet', 'db', ['n1', 'n2']), app('DaemonSet', 'agent', ['n1', 'n2'])),
    ).toEqual([]);
  });

  it.each([
    ['Node', [ml, web([exists('other')])]],
    ['Pod', [ml, plain, ...app('StatefulSet', 'db', ['ml'])]],
    ['RuntimeClass', [ml, web([], { runtimeClassName: 'sandbox' })]],
  ])('comes from no guess at an unreadable %s', (kind, records) => {
    expect(findingsOf(stateOf(records, defaultClusterSettings, [kind]), { now })).toEqual([]);
  });
});

describe('the findings of any cluster', () => {
  it('come once for a rule and subject, worst first, and each prepared fix clears its finding', () => {
    const idOf = ({ rule, subject }) => `${rule} ${subject.name}`;
    const mended = new Set();
    const property = fc.property(editedCluster, ({ state }) => {
      const findings = findingsOf(state, { now });
      const ranks = findings.map(({ severity }) => severities.indexOf(severity));
      expect(ranks).toEqual(ranks.toSorted());
      expect(new Set(findings.map(idOf)).size).toBe(findings.length);
      // A workload may have several unused tolerations, of which a fix corrects one.
      for (const finding of findings.filter(({ fix, rule }) => fix && rule !== 'unused-toleration')) {
        expect(findingsOf(afterFix(state, finding.fix), { now }).map(idOf)).not.toContain(idOf(finding));
        mended.add(finding.rule);
      }
    });
    fc.assert(property, { seed: 7, numRuns: 600 });
    expect(mended.size).toBeGreaterThanOrEqual(5);
  });
});
