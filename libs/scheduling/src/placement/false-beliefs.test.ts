import {
  applyTaintEdit,
  evictionOf,
  formatTaint,
  parseTaintSpecs,
  preferenceScores,
  schedulableOn,
  stateOf,
  tolerates,
  validateTaints,
  whyNotTolerated,
} from '../index';
import {
  codes,
  controller,
  exists,
  node,
  ownedBy,
  pod,
  taint,
  verdictFor,
  verdictForPod,
} from '../records.test-kit';

const notReady = 'node.kubernetes.io/not-ready';

describe('it is false that', () => {
  it('Exists checks only the effect', () => {
    expect(whyNotTolerated(exists('spot', 'NoSchedule'), taint('gpu=a:NoSchedule')).code).toBe(
      'mismatch_key',
    );
    expect(tolerates(exists('gpu', 'NoSchedule'), taint('gpu=a:NoSchedule'))).toBe(true);
  });

  it('Equal with no value matches any value', () => {
    const toleration = { key: 'gpu', operator: 'Equal' };
    expect(whyNotTolerated(toleration, taint('gpu=a:NoSchedule')).code).toBe('mismatch_empty_value');
    expect(tolerates(toleration, taint('gpu:NoSchedule'))).toBe(true);
  });

  it('key and effect must always match', () => {
    expect(tolerates({ key: 'gpu', operator: 'Equal', value: 'a' }, taint('gpu=a:NoExecute'))).toBe(true);
    expect(tolerates(exists(), taint('gpu=a:NoExecute'))).toBe(true);
  });

  it('every taint must be tolerated', () => {
    expect(verdictFor('Deployment', {}, node('n', ['spot:PreferNoSchedule']))).toMatchObject({
      schedulable: true,
      fit: 'discouraged',
      discouragedBy: [taint('spot:PreferNoSchedule')],
    });
  });

  it('toleration order is irrelevant and extra ones are harmless', () => {
    const tolerations = [exists('a', 'NoExecute', 10), exists('a', 'NoExecute')];
    expect(evictionOf([taint('a:NoExecute')], tolerations).afterSeconds).toBe(10);
    expect(evictionOf([taint('a:NoExecute')], tolerations.toReversed()).afterSeconds).toBeNull();

    const useless = { tolerations: [{ key: notReady, value: 'x' }] };
    expect(verdictFor('Deployment', useless, node('n', [`${notReady}:NoExecute`])).evictedAfterSeconds).toBe(
      0,
    );

    const cordoned = node('n', [], { unschedulable: true });
    expect(verdictFor('Deployment', {}, cordoned).schedulable).toBe(false);
    expect(verdictFor('Deployment', { tolerations: [exists()] }, cordoned).schedulable).toBe(true);
  });

  it('DaemonSets bypass taints by nature', () => {
    const runs = (each, template = {}) => verdictFor('DaemonSet', template, node('n', [each])).schedulable;
    expect(runs('gpu:NoSchedule')).toBe(false);
    expect(runs(`${notReady}:NoSchedule`)).toBe(false);
    expect(runs('node.kubernetes.io/disk-pressure:NoSchedule')).toBe(true);
    expect(runs('node.kubernetes.io/network-unavailable:NoSchedule')).toBe(false);
    expect(runs('node.kubernetes.io/network-unavailable:NoSchedule', { hostNetwork: true })).toBe(true);
  });

  it("only the DaemonSet's tolerations count, not its pods'", () => {
    const tainted = node('n', ['a:NoExecute']);
    const tolerant = { tolerations: [exists('a')] };
    const owner = { ...ownedBy('DaemonSet', 'agent'), nodeName: 'n' };

    const oldPod = verdictForPod(pod('p', {}, owner), tainted, controller('DaemonSet', 'agent', tolerant));
    expect(oldPod).toMatchObject({ evictedAfterSeconds: 0, daemonSet: { shouldRun: true } });

    const patchedPod = verdictForPod(pod('p', tolerant, owner), tainted, controller('DaemonSet', 'agent'));
    expect(patchedPod).toMatchObject({ evictedAfterSeconds: 0, daemonSet: { shouldContinueRunning: false } });
    expect(codes(patchedPod.notes)).toEqual(['verdict_daemon_pod_deleted']);
  });

  it("--overwrite changes a taint's effect", () => {
    const after = applyTaintEdit([taint('a=1:NoSchedule')], parseTaintSpecs(['a=1:NoExecute']), {
      overwrite: true,
    });
    expect(after.map(formatTaint)).toEqual(['a=1:NoExecute', 'a=1:NoSchedule']);
  });

  it('an evicted pod becomes Failed and is rescheduled', () => {
    const [tainted, bare] = [node('n', ['a:NoExecute']), pod('p', {}, { nodeName: 'n' })];
    const state = stateOf([tainted, node('free'), bare]);
    expect(verdictForPod(bare, tainted).evictedAfterSeconds).toBe(0);
    expect(schedulableOn(state, state.workloadOf(bare))).toEqual([]);
  });

  it('seconds count from when the taint was added', () => {
    const old = { ...taint('a:NoExecute'), timeAdded: '2001-01-01T00:00:00Z' };
    expect(evictionOf([old], [exists('a', 'NoExecute', 60)]).afterSeconds).toBe(60);
  });

  it('a taint plus a toleration dedicates a pool', () => {
    const tolerations = [exists('gpu')];
    const state = stateOf([
      node('general'),
      node('gpu', ['gpu:NoSchedule']),
      controller('Job', 'train', { tolerations }),
    ]);
    expect(schedulableOn(state, state.workloads[0])).toEqual(['general', 'gpu']);
    expect(preferenceScores(state.nodes, tolerations)).toEqual([100, 100]);
  });

  it('a key has at most 63 characters', () => {
    const problems = (key) =>
      validateTaints([{ key, effect: 'NoSchedule' }]).map(({ reason }) => reason.code);
    expect(problems(`${'p'.repeat(253)}/${'n'.repeat(63)}`)).toEqual([]);
    expect(problems('n'.repeat(64))).toEqual(['key_name_too_long']);
  });
});
