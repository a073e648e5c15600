import { explain, narrowestTolerations, schedulableOn, stateOf } from '../index';
import {
  codes,
  controller,
  exists,
  node,
  ownedBy,
  pod,
  runtimeClass,
  verdictFor,
  verdictForPod,
} from '../records.test-kit';

const types = ({ blockers }) => blockers.map(({ type }) => type);

describe('a verdict', () => {
  const hostile = node('n', ['a=1:NoSchedule', 'b:NoExecute'], { unschedulable: true });

  it('lists every blocker, and calls an unselected node so whatever its taints', () => {
    const verdict = verdictFor(
      'Deployment',
      { nodeSelector: { zone: 'a' }, requiredAffinity: [{}] },
      hostile,
    );
    expect(types(verdict)).toEqual(['cordon', 'taint', 'taint', 'node-selector', 'node-affinity']);
    expect(verdict.fit).toBe('not-selected');
  });

  it('says why the toleration with the right key misses', () => {
    const { blockers } = verdictFor(
      'Job',
      { tolerations: [{ key: 'a', value: '2' }] },
      node('n', ['a=1:NoSchedule']),
    );
    expect(blockers[0].nearMiss).toEqual({
      code: 'mismatch_value',
      params: { field: 'value', wanted: '2', actual: '1' },
    });
  });

  it('offers tolerations that lift its blockers and match no other value', () => {
    const tolerations = narrowestTolerations(verdictFor('Deployment', {}, hostile));
    expect(verdictFor('Deployment', { tolerations }, hostile).fit).toBe('fits');
    expect(
      types(verdictFor('Deployment', { tolerations }, node('n', ['a=2:NoSchedule', 'b=x:NoExecute']))),
    ).toHaveLength(2);
  });

  it('offers one toleration for a cordon and its taint', () => {
    const cordoned = node('n', ['node.kubernetes.io/unschedulable:NoSchedule'], { unschedulable: true });
    expect(narrowestTolerations(verdictFor('Deployment', {}, cordoned))).toHaveLength(1);
  });

  it('names what is not modelled only where it could matter', () => {
    expect(verdictFor('Job', { unmodelled: ['volumes'] }, node('n')).unmodelled).toEqual(['volumes']);
    expect(verdictFor('Job', { unmodelled: ['volumes'] }, hostile).unmodelled).toEqual([]);
  });

  it('shows unknown operators and effects instead of dropping them', () => {
    const tolerations = [
      { key: 'a', operator: 'Matches' },
      { key: 'a', operator: 'Gt', value: '1' },
      exists('a', 'Later'),
    ];
    expect(
      codes(verdictFor('Job', { tolerations }, node('n', [{ key: 'b', effect: 'Later' }])).notes),
    ).toEqual([
      'verdict_operator_unknown',
      'verdict_comparison_off',
      'verdict_toleration_effect_unknown',
      'verdict_taint_effect_unknown',
    ]);
  });

  it("follows the cluster's setting for Gt and Lt", () => {
    const state = stateOf([
      node('n', ['sla=950:NoSchedule']),
      controller('Job', 'j', { tolerations: [{ key: 'sla', operator: 'Gt', value: '900' }] }),
    ]);
    const gateOn = { ...state, settings: { ...state.settings, comparisonOperators: true } };
    expect(schedulableOn(state, state.workloads[0])).toEqual([]);
    expect(schedulableOn(gateOn, state.workloads[0])).toEqual(['n']);
  });
});

describe('a preset nodeName', () => {
  const fenced = node('n', ['a:NoSchedule'], { unschedulable: true });

  it('skips NoSchedule and cordon, and says so', () => {
    const verdict = verdictFor('Deployment', { nodeName: 'n' }, fenced);
    expect(verdict.fit).toBe('fits');
    expect(codes(verdict.notes)).toEqual(['verdict_node_name_skips_scheduler']);
  });

  it('still answers to NoExecute, selectors and the name itself', () => {
    const verdict = verdictFor(
      'Deployment',
      { nodeName: 'm', nodeSelector: { a: '' } },
      node('n', ['a:NoExecute']),
    );
    expect(types(verdict)).toEqual(['taint', 'node-name', 'node-selector']);
  });

  it('does not take a DaemonSet past NoSchedule', () => {
    expect(types(verdictFor('DaemonSet', { nodeName: 'n' }, fenced))).toEqual(['taint']);
  });

  it('ties a bare pod to its node, but not the replicas of an absent owner', () => {
    const bound = { nodeName: 'n' };
    const state = stateOf([
      fenced,
      node('m'),
      pod('bare', {}, bound),
      pod('r-1', {}, { ...bound, ...ownedBy('ReplicaSet', 'r') }),
    ]);
    expect(state.workloads.map((workload) => schedulableOn(state, workload))).toEqual([['n'], ['m']]);
  });
});

describe('required node affinity', () => {
  const labelled = node('n', [], { labels: { zone: 'a', generation: '007' } });
  const term = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

  it.each([
    ['NotIn of an absent label', [term('disk', 'NotIn', 'ssd')], true],
    ['Gt with leading zeros', [term('generation', 'Gt', '06')], true],
    ['Lt of a word', [term('zone', 'Lt', '9')], false],
    ['a negative operand, which is not a label value', [term('generation', 'Gt', '-1')], false],
    ['a broken term beside a good one', [term('generation', 'Gt', 'x'), term('zone', 'Exists')], true],
    ['an empty term', [{}], false],
    ['an inherited property', [term('constructor', 'Exists')], false],
    ['the name', [{ matchFields: [{ key: 'metadata.name', operator: 'In', values: ['n'] }] }], true],
    ['two names', [{ matchFields: [{ key: 'metadata.name', operator: 'In', values: ['n', 'm'] }] }], false],
  ])('judges %s', (_, requiredAffinity, expected) => {
    expect(verdictFor('Job', { requiredAffinity }, labelled).schedulable).toBe(expected);
  });
});

describe('a RuntimeClass', () => {
  const sandbox = runtimeClass('sandbox', {
    tolerations: [exists('sandbox')],
    nodeSelector: { sandbox: 'yes' },
  });
  const template = { runtimeClassName: 'sandbox' };
  const sandboxed = node('n', ['sandbox:NoSchedule'], { labels: { sandbox: 'yes' } });

  it('adds its tolerations and its selector', () => {
    expect(verdictFor('Job', template, sandboxed, sandbox)).toMatchObject({
      fit: 'fits',
      matches: [{ origin: 'runtime-class' }],
    });
    expect(types(verdictFor('Job', template, node('n'), sandbox))).toEqual(['runtime-class']);
  });

  it('gets the pod refused when the selectors conflict', () => {
    const { blockers } = verdictFor(
      'Job',
      { ...template, nodeSelector: { sandbox: 'no' } },
      node('n', [], { labels: { sandbox: 'no' } }),
      sandbox,
    );
    expect(codes(blockers.map(({ reason }) => reason))).toEqual(['blocked_by_runtime_class_conflict']);
  });

  it('is invisible to the DaemonSet controller', () => {
    expect(verdictFor('DaemonSet', template, sandboxed, sandbox).blockers[0].reason.code).toBe(
      'blocked_by_taint_before_admission',
    );
    const plain = verdictFor('DaemonSet', template, node('n'), sandbox);
    expect([plain.schedulable, ...codes(plain.notes)]).toEqual([true, 'verdict_daemon_pod_pending']);
  });

  it('is named when it is not known', () => {
    expect(codes(verdictFor('Job', template, node('n')).notes)).toEqual(['verdict_runtime_class_unknown']);
  });
});

describe('a pod', () => {
  const failed = node('n', ['node.kubernetes.io/not-ready:NoExecute']);

  it('is judged by what is stored, but a manifest gets the defaults', () => {
    expect(verdictForPod(pod('p'), failed).evictedAfterSeconds).toBe(0);
    expect(verdictForPod(pod('p', {}, { admitted: false }), failed).evictedAfterSeconds).toBe(300);
  });

  it('of an absent DaemonSet does not pin the whole DaemonSet to its node', () => {
    const pin = [{ matchFields: [{ key: 'metadata.name', operator: 'In', values: ['a'] }] }];
    const state = stateOf([
      node('a'),
      node('b'),
      pod('p', { requiredAffinity: pin }, ownedBy('DaemonSet', 'd')),
    ]);
    expect(schedulableOn(state, state.workloads[0])).toEqual(['a', 'b']);
    expect(codes(explain(state, state.workloads[0], state.nodes[0]).notes)).toEqual([
      'verdict_daemonset_template_unknown',
    ]);
  });
});
