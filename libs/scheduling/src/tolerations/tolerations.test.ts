import {
  effectiveTolerations,
  evictionOf,
  formatToleration,
  podTolerations,
  stateOf,
  whyNotTolerated,
} from '../index';
import { controller, exists, ownedBy, pod, runtimeClass, taint } from '../records.test-kit';

const [notReady, unreachable] = ['not-ready', 'unreachable'].map((name) => `node.kubernetes.io/${name}`);
const defaults = (seconds = 300) => [notReady, unreachable].map((key) => exists(key, 'NoExecute', seconds));
const lines = (list) =>
  list.map(
    ({ toleration, origin }) =>
      `${formatToleration(toleration).replace('node.kubernetes.io/', '')} (${origin})`,
  );

function derived(kind, template, ...others) {
  const state = stateOf([controller(kind, 'app', template), ...others]);
  return lines(effectiveTolerations(state, state.workloads[0]));
}

describe('Gt and Lt', () => {
  it.each([
    ['Gt', '900', '950', undefined],
    ['Gt', '950', '950', 'mismatch_not_greater'],
    ['Lt', '950', '950', 'mismatch_not_less'],
    ['Gt', '9007199254740992', '9007199254740993', undefined],
    ['Gt', '1', '007', 'mismatch_not_integer'],
    ['Gt', '-0', '1', 'mismatch_not_integer'],
    ['Gt', '1', '9223372036854775808', 'mismatch_not_integer'],
  ])('%s %s against %s', (operator, value, actual, code) => {
    const why = whyNotTolerated({ key: 'k', operator, value }, taint(`k=${actual}:NoSchedule`), {
      comparisonOperators: true,
    });
    expect(why?.code).toBe(code);
  });
});

describe('the eviction delay', () => {
  it('is the least over the NoExecute taints, and names the deciding one', () => {
    const taints = ['a:NoExecute', 'b:NoExecute', 'c:NoExecute', 'd:NoSchedule'].map(taint);
    const tolerations = [exists('c'), exists('a', 'NoExecute', 60), exists('b', 'NoExecute', 20)];
    expect(evictionOf(taints, tolerations)).toMatchObject({
      afterSeconds: 20,
      taint: { key: 'b' },
      index: 2,
    });
  });

  it.each([
    [-5, 0, false],
    [9_223_372_036, 9_223_372_036, false],
    [9_223_372_037, null, true],
    [18_446_744_079, 5, true],
    [2 ** 63, null, true],
  ])('for %d seconds is %s', (seconds, afterSeconds, overflowed) => {
    expect(evictionOf([taint('a:NoExecute')], [exists('a', 'NoExecute', seconds)])).toMatchObject({
      afterSeconds,
      overflowed,
    });
  });
});

describe("a template's pods", () => {
  it('get each default that nothing suppresses', () => {
    expect(
      derived('Deployment', {
        tolerations: [{ key: notReady, value: 'x' }, exists(unreachable, 'NoSchedule')],
      }),
    ).toEqual([
      'not-ready=x (declared)',
      'unreachable:NoSchedule op=Exists (declared)',
      'unreachable:NoExecute op=Exists for 300s (admission)',
    ]);
  });

  it('lose their seconds, in place, to the DaemonSet controller', () => {
    expect(
      derived('DaemonSet', {
        tolerations: [exists(unreachable, 'NoExecute', 5), exists(notReady, 'NoExecute')],
      }),
    ).toEqual([
      'unreachable:NoExecute op=Exists (daemonset-controller)',
      'not-ready:NoExecute op=Exists (declared)',
      'disk-pressure:NoSchedule op=Exists (daemonset-controller)',
      'memory-pressure:NoSchedule op=Exists (daemonset-controller)',
      'pid-pressure:NoSchedule op=Exists (daemonset-controller)',
      'unschedulable:NoSchedule op=Exists (daemonset-controller)',
    ]);
  });

  it('lose their own covered entries even to an empty scheduling block, but not without one', () => {
    const template = { tolerations: [exists('a', 'NoExecute', 5), exists()], runtimeClassName: 'plain' };
    expect(derived('Job', template, runtimeClass('plain', { hasScheduling: true }))).toEqual([
      'op=Exists (declared)',
    ]);
    expect(derived('Job', template, runtimeClass('plain'))).toHaveLength(2);
  });

  it('lose whatever their RuntimeClass covers, the defaults included', () => {
    const tolerations = [exists('a', 'NoExecute', 5), exists('b', 'NoExecute'), exists('c', 'NoSchedule')];
    const wide = runtimeClass('wide', {
      tolerations: [exists('', 'NoExecute', 600), exists('c', 'NoSchedule')],
    });
    expect(derived('Job', { tolerations, runtimeClassName: 'wide' }, wide)).toEqual([
      'b:NoExecute op=Exists (declared)',
      'c:NoSchedule op=Exists (declared)',
      ':NoExecute op=Exists for 600s (runtime-class)',
    ]);
  });
});

describe('the origins of a stored pod', () => {
  function origins(tolerations, owner, requests = {}) {
    const stored = pod('p', { tolerations, requests }, owner ? ownedBy(owner.kind, owner.name) : {});
    return podTolerations(stateOf(owner ? [stored, owner] : [stored]), stored).map(({ origin }) => origin);
  }

  it("are read against its template, whatever the cluster's default seconds and webhooks", () => {
    const owner = controller('ReplicaSet', 'r', { tolerations: [exists('a')] });
    expect(origins([exists('a'), ...defaults(60), exists('injected')], owner)).toEqual([
      'declared',
      'admission',
      'admission',
      'admission',
    ]);
  });

  it('stay declared when the template has since dropped them', () => {
    expect(origins([exists('old'), ...defaults()], controller('StatefulSet', 's'))).toEqual([
      'declared',
      'admission',
      'admission',
    ]);
  });

  it('are told by their shape when there is no template', () => {
    const gpu = 'nvidia.com/gpu';
    expect(origins([exists('a'), ...defaults(), exists(gpu, 'NoSchedule')], undefined, { [gpu]: 1 })).toEqual(
      ['declared', 'admission', 'admission', 'admission'],
    );
    expect(origins([exists(), ...defaults()])).toEqual(['declared', 'declared', 'declared']);
  });
});
