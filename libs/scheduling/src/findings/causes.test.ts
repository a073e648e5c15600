import { app } from '../impact/edits.test-kit';
import { controller, exists, node, pod } from '../records.test-kit';
import { findingsIn } from './findings.test-kit';

const inPool = (name, taints, fields = {}) => node(name, taints, { labels: { pool: 'gpu' }, ...fields });
const web = (template) => controller('Deployment', 'web', template);
const old = { createdAt: '2020-01-01T00:00:00Z' };
const nodesWith = (taints, count) => Array.from({ length: count }, (_, at) => inPool(`n${at}`, taints, old));
const names = (count) => nodesWith([], count).map(({ name }) => name);

/** A rule; the records that raise it, from a cause and a size that should not matter; and two causes. */
const cases = [
  [
    'pool-drift',
    (taint, n) => [...nodesWith([], n + 1), inPool('odd', [taint])],
    'a:NoSchedule',
    'a:NoExecute',
  ],
  [
    'pool-drift',
    (taint, n) => [...nodesWith([taint], n + 1), inPool('odd', [])],
    'a=1:NoSchedule',
    'a=2:NoSchedule',
  ],
  ['pool-rule', (taint, n) => nodesWith([taint], n), 'banned:NoSchedule', 'banned:NoExecute'],
  [
    'stuck-taint',
    (key, n) => nodesWith([`${key}:NoSchedule`], n),
    'node.cilium.io/agent-not-ready',
    'node.cloudprovider.kubernetes.io/uninitialized',
  ],
  ['unschedulable', (taint, n) => [...nodesWith([taint], n), web({})], 'a=1:NoSchedule', 'a=2:NoSchedule'],
  ['unschedulable', (key, n) => [...nodesWith([], n), web({ nodeSelector: { [key]: 'x' } })], 'disk', 'zone'],
  [
    'eviction-loop',
    (taint, n) => [
      ...nodesWith([taint], n),
      web({ tolerations: [{ ...exists(taint[0]), effect: 'NoExecute', tolerationSeconds: 5 }] }),
    ],
    'a:NoExecute',
    'b:NoExecute',
  ],
  [
    'intruder',
    (taint, n) => [...nodesWith([taint], n), app('ReplicaSet', 'web', names(n))],
    'a=1:NoSchedule',
    'a=2:NoSchedule',
  ],
  [
    'daemonset-will-not-return',
    (taint, n) => [...nodesWith([taint], n), app('DaemonSet', 'agent', names(n))],
    'a:NoSchedule',
    'b:NoSchedule',
  ],
  [
    'not-pinned',
    (taint, n) => [...nodesWith([], n), node('own', [taint]), web({ tolerations: [exists('a')] })],
    'a=1:NoSchedule',
    'a=2:NoSchedule',
  ],
  ['unused-toleration', (key, n) => [...nodesWith([], n), web({ tolerations: [exists(key)] })], 'a', 'b'],
  [
    'tolerates-everything',
    (effect) => [web({ tolerations: [{ operator: 'Exists', effect }] })],
    'NoSchedule',
    undefined,
  ],
  [
    'shadowed-toleration',
    (key) => [
      web({
        tolerations: [5, 60].map((tolerationSeconds) => ({
          ...exists(key),
          effect: 'NoExecute',
          tolerationSeconds,
        })),
      }),
    ],
    'a',
    'b',
  ],
  [
    'suppressed-default',
    (key) => [web({ tolerations: [{ key: `node.kubernetes.io/${key}`, value: 'x', effect: 'NoExecute' }] })],
    'not-ready',
    'unreachable',
  ],
  [
    'pending-pod',
    (spec, n) => [
      ...nodesWith(['a:NoSchedule'], n),
      pod(`web-${n}`, spec, { ...old, nodeName: null, phase: 'Pending' }),
    ],
    {},
    { nodeSelector: { disk: 'ssd' } },
  ],
  [
    'stuck-terminating',
    (name, n) => [
      node(name, ['node.kubernetes.io/unreachable:NoExecute'], { ready: null }),
      app('ReplicaSet', 'web', Array(n).fill(name)).map((each) => ({ ...each, terminating: true })),
    ],
    'lost-1',
    'lost-2',
  ],
];

it.each(cases)(
  '%s has the same causes while it only spreads, and others for other trouble',
  (rule, records, one, other) => {
    const causes = (cause, size) =>
      findingsIn(records(cause, size), { poolRules: [{ name: 'r', never: 'banned' }] }).find(
        (each) => each.rule === rule,
      ).causes;
    expect(causes(one, 3)).toEqual(causes(one, 1));
    expect(causes(one, 1)).not.toEqual(expect.arrayContaining(causes(other, 1)));
  },
);
