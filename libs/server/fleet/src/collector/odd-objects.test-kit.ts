import { createHash } from 'node:crypto';
import { budget, deployment, node, pod } from '@taintdeck/lab';
import fc from 'fast-check';

/** Text that does not compress, as it must to overflow an index. */
const noise = (seed) =>
  Array.from({ length: 63 }, (_, index) =>
    createHash('sha256').update(`${seed}.${index}`).digest('hex'),
  ).join('');

const text = fc.oneof(
  fc.nat().map(noise),
  fc.nat().map((seed) => `${'😀'.repeat(seed % 90)}${noise(seed)}`),
  fc.constantFrom('a\0b', '\ud800', '\\u0000', '__proto__', 'constructor', '\'"%s{x}', 'a/b', '..', '\n'),
  fc.string({ unit: 'binary', minLength: 1 }),
);
const quantity = fc.constantFrom('1e400', '1e308', '1e-400', '9223372036854775807', '8Ei', '1n', '0');
const date = fc.constantFrom(
  '0000-01-01T00:00:00Z',
  '0001-01-02T00:00:00Z',
  '1969-12-31T23:59:59Z',
  '9999-12-31T23:59:59Z',
);
const seconds = fc.oneof(
  fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  fc.constantFrom(9999999999999999n, 2n ** 63n - 1n, -(2n ** 63n), 9_223_372_036n),
);

export const oddities = fc.record({
  owner: fc.record({ kind: text, name: text, uid: text }),
  word: text,
  amount: quantity,
  date,
  seconds: fc.array(seconds.map(String), { minLength: 1, maxLength: 3 }),
});

export const worst = {
  owner: { kind: noise('kind'), name: noise('name'), uid: noise('uid') },
  word: 'a\0b',
  amount: '1e400',
  date: '0000-01-01T00:00:00Z',
  seconds: ['9999999999999999'],
};

/** As JSON, because no number holds every int64. */
export function oddObjects(name, namespace, { owner, word, amount, date, seconds }) {
  const tolerations = seconds.map((each) => ({
    key: 'odd',
    operator: 'Exists',
    effect: 'NoExecute',
    tolerationSeconds: `int64:${each}`,
  }));
  const spec = { namespace, tolerations, requests: { cpu: amount, memory: amount } };
  const owned = (object) => ({
    ...object,
    metadata: {
      ...object.metadata,
      ownerReferences: [{ apiVersion: 'example.invalid/v1', controller: true, ...owner }],
    },
  });
  const spread = [{ maxSkew: 1, topologyKey: word, whenUnsatisfiable: 'DoNotSchedule' }];
  const annotations = { 'meta.helm.sh/release-name': word, 'cluster.x-k8s.io/owner-name': word };
  const items = [
    node(name, {
      labels: { odd: namespace },
      annotations,
      allocatable: { cpu: amount },
      taints: [{ key: 'odd', effect: 'NoExecute', timeAdded: date }],
    }),
    owned(pod(name, { ...spec, podSpec: { topologySpreadConstraints: spread } })),
    owned(pod(`${name}-bound`, { ...spec, nodeName: name, tolerations: [{ operator: 'Exists' }] })),
    deployment(name, { ...spec, replicas: 0, annotations }),
    owned(deployment(`${name}-owned`, { ...spec, replicas: 0 })),
    budget(name, { namespace }),
  ];
  return items.map((item) => JSON.stringify(item).replace(/"int64:(-?\d+)"/g, '$1')).join('\n');
}
