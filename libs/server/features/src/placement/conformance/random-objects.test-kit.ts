import fc from 'fast-check';
import { sometimes } from './seeded.test-kit';

const condition = (name) => `node.kubernetes.io/${name}`;
const conditions = ['not-ready', 'unreachable', 'unschedulable', 'disk-pressure', 'network-unavailable'];

// Few keys and values, so that tolerations often match and often just miss.
const key = fc.oneof(
  { arbitrary: fc.constantFrom('gpu', 'Gpu', 'example.com/team'), weight: 3 },
  { arbitrary: fc.constantFrom(...conditions.map(condition)), weight: 2 },
);
const value = fc.constantFrom(undefined, undefined, 'a', 'b');
const effect = fc.constantFrom('NoSchedule', 'NoExecute', 'PreferNoSchedule');

const taintsWith = (effects, minLength) =>
  fc.uniqueArray(fc.record({ key, value, effect: effects }), {
    minLength,
    maxLength: 2,
    selector: (taint) => `${taint.key}:${taint.effect}`,
  });
export const taints = taintsWith(effect, 0);
export const evictingTaints = taintsWith(
  fc.constantFrom('NoExecute', 'NoExecute', 'NoExecute', 'NoSchedule'),
  1,
);

export function tolerations(seconds, maxLength = 6) {
  const subject = fc.oneof(
    { arbitrary: fc.record({ key, operator: fc.constantFrom(undefined, 'Equal'), value }), weight: 4 },
    { arbitrary: fc.record({ key, operator: fc.constant('Exists') }), weight: 4 },
    { arbitrary: fc.constant({ operator: 'Exists' }), weight: 1 },
  );
  const scope = fc.oneof(
    fc.record({
      effect: fc.constantFrom(undefined, undefined, 'NoSchedule', 'NoSchedule', 'PreferNoSchedule'),
    }),
    fc.record({
      effect: fc.constant('NoExecute'),
      tolerationSeconds: fc.constantFrom(undefined, ...seconds),
    }),
  );
  return fc.array(
    fc.tuple(subject, scope).map((parts) => Object.assign({}, ...parts)),
    { maxLength, size: 'max' },
  );
}

/** Often invalid, for comparing validation. */
export const anyToleration = fc.record({
  key: fc.constantFrom(undefined, 'k', 'k', 'a.b/c', 'A.b/c', 'a/b/c', 'k-', 'k'.repeat(64)),
  operator: fc.constantFrom(undefined, 'Equal', 'Exists', 'Exists', 'exists', 'Gt'),
  value: fc.constantFrom(undefined, undefined, undefined, '5', 'a b'),
  effect: fc.constantFrom(undefined, 'NoSchedule', 'NoExecute', 'NoExecute', 'noschedule'),
  tolerationSeconds: fc.constantFrom(undefined, undefined, 0, -1),
});

const zone = fc.constantFrom('a', 'b');
const labels = fc.record({
  zone: fc.constantFrom(undefined, 'a', 'a', 'b', 'b'),
  disk: fc.constantFrom(undefined, '', 'ssd', 'ssd'),
  generation: fc.constantFrom(undefined, '2', '007', '10', 'x'),
});

export const nodeOptions = fc.record({ labels, taints, unschedulable: sometimes(fc.constant(true), 6) });

/** Long enough that no pod goes while a placement is being observed. */
const hours = [3600, 7200];

export const runtimeClassOptions = fc.record({
  tolerations: tolerations(hours, 3),
  nodeSelector: sometimes(fc.record({ zone })),
});

export function workloadOptions(nodeNames, runtimeClassNames) {
  const nodeName = fc.constantFrom(...nodeNames);
  const inOrNot = fc.constantFrom('In', 'NotIn');
  const expression = fc.oneof(
    fc.record({ key: fc.constant('zone'), operator: inOrNot, values: fc.tuple(zone) }),
    fc.record({ key: fc.constant('disk'), operator: fc.constantFrom('Exists', 'DoesNotExist') }),
    fc.record({
      key: fc.constant('generation'),
      operator: fc.constantFrom('Gt', 'Lt'),
      values: fc.tuple(fc.constantFrom('2', '08', 'x')),
    }),
    fc.record({
      key: fc.constant('kubernetes.io/hostname'),
      operator: inOrNot,
      values: fc.tuple(nodeName, nodeName),
    }),
  );
  const field = fc.record({
    key: fc.constant('metadata.name'),
    operator: inOrNot,
    values: fc.tuple(nodeName),
  });
  const term = fc.record({
    matchExpressions: fc.array(expression, { maxLength: 2 }),
    matchFields: sometimes(fc.tuple(field), 4),
  });
  const affinity = fc.array(term, { minLength: 1, maxLength: 3 }).map((nodeSelectorTerms) => ({
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
  }));
  return fc.record({
    tolerations: tolerations(hours),
    nodeSelector: sometimes(
      fc.oneof(fc.record({ zone }), fc.record({ disk: fc.constantFrom('', 'ssd') })),
      4,
    ),
    affinity: sometimes(affinity, 3),
    hostNetwork: fc.boolean(),
    runtimeClassName: sometimes(fc.constantFrom(...runtimeClassNames), 3),
  });
}
