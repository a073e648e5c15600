import { applyTaintEdit, formatTaint, parseTaintSpecs, validateTaints } from '../index';
import { codes, exists, node, pod, verdictFor, verdictForPod } from '../records.test-kit';

describe('cases that surprised real users', () => {
  it('evicts after the first matching toleration, although a later one has no limit', () => {
    const tolerations = [exists('', 'NoExecute', 300), { key: 'tier', value: 'batch', effect: 'NoExecute' }];
    expect(verdictFor('Deployment', { tolerations }, node('n', ['tier=batch:NoExecute']))).toMatchObject({
      evictedAfterSeconds: 300,
      matches: [{ index: 0 }],
    });
  });

  it.each([10, 0])('schedules a pod that it will evict after %i s', (seconds) => {
    const tolerations = [exists('hello', 'NoExecute', seconds)];
    expect(verdictFor('Deployment', { tolerations }, node('n', ['hello:NoExecute']))).toMatchObject({
      schedulable: true,
      evictedAfterSeconds: seconds,
      fit: 'evicted-later',
    });
  });

  it('deletes a pod at once under an untolerated NoExecute', () => {
    expect(verdictForPod(pod('p'), node('n', ['a:NoExecute'])).evictedAfterSeconds).toBe(0);
  });

  it('leaves a daemon pod under a new NoSchedule, but will not bring it back', () => {
    const verdict = verdictFor('DaemonSet', {}, node('n', ['a:NoSchedule']));
    expect(verdict).toMatchObject({
      evictedAfterSeconds: null,
      daemonSet: { shouldRun: false, shouldContinueRunning: true },
    });
    expect(codes(verdict.notes)).toEqual(['verdict_daemon_pod_stays']);
  });

  it('treats one key with two effects as two taints', () => {
    const { taints } = node('n', ['ingress=reserved:NoSchedule', 'ingress=reserved:NoExecute']);
    expect(validateTaints(taints)).toEqual([]);
    const after = applyTaintEdit(taints, parseTaintSpecs(['ingress:NoExecute-']), { overwrite: false });
    expect(after.map(formatTaint)).toEqual(['ingress=reserved:NoSchedule']);
  });

  it('says which toleration lets kube-proxy and calico-node onto the control plane', () => {
    const key = 'node-role.cloud.kubeblocks.io/control-plane';
    const control = node('n', [`${key}=true:NoSchedule`, `${key}=true:NoExecute`]);
    const deciding = (tolerations) =>
      verdictFor('DaemonSet', { tolerations }, control).matches.map(
        ({ index, origin }) => `${index} ${origin}`,
      );
    expect(deciding([exists()])).toEqual(['0 declared', '0 declared']);
    expect(
      deciding([exists('', 'NoSchedule'), exists('CriticalAddonsOnly'), exists('', 'NoExecute')]),
    ).toEqual(['0 declared', '2 declared']);
  });
});

describe('textbook examples', () => {
  const equal = (key, value, effect) => ({ key, operator: 'Equal', value, effect });

  it('keeps a pod running where it could not be scheduled', () => {
    const tolerations = [equal('key1', 'value1', 'NoSchedule'), equal('key1', 'value1', 'NoExecute')];
    const tainted = node('n', ['key1=value1:NoSchedule', 'key1=value1:NoExecute', 'key2=value2:NoSchedule']);
    expect(verdictForPod(pod('p', { tolerations }, { nodeName: 'n' }), tainted)).toMatchObject({
      schedulable: false,
      blockers: [{ type: 'taint', taint: { key: 'key2' } }],
      evictedAfterSeconds: null,
    });
  });

  it('evicts after an hour, or never if the taint goes first', () => {
    const stored = pod('p', {
      tolerations: [{ ...equal('key1', 'value1', 'NoExecute'), tolerationSeconds: 3600 }],
    });
    expect(verdictForPod(stored, node('n', ['key1=value1:NoExecute'])).evictedAfterSeconds).toBe(3600);
    expect(verdictForPod(stored, node('n')).evictedAfterSeconds).toBeNull();
  });

  it('needs all three NoSchedule taints tolerated', () => {
    const tainted = node('n', [
      'env=prod:NoSchedule',
      'disktype=ssd:NoSchedule',
      'zone=us-east-1:NoSchedule',
    ]);
    const blockers = (count) =>
      verdictFor('Deployment', { tolerations: tainted.taints.slice(0, count) }, tainted).blockers.length;
    expect([0, 1, 2, 3].map(blockers)).toEqual([3, 2, 1, 0]);
  });

  it.each(['not-ready', 'unreachable'])('outlives %s by 300 s, or for ever as a daemon pod', (name) => {
    const failed = node('n', [`node.kubernetes.io/${name}:NoExecute`]);
    expect(verdictFor('Deployment', {}, failed)).toMatchObject({
      evictedAfterSeconds: 300,
      matches: [{ origin: 'admission' }],
    });
    expect(verdictFor('DaemonSet', {}, failed)).toMatchObject({
      evictedAfterSeconds: null,
      matches: [{ origin: 'daemonset-controller' }],
    });
  });
});
