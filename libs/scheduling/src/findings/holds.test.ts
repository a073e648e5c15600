import { controller, node, ownedBy, pod, taint } from '../records.test-kit';
import { findingsIn } from './findings.test-kit';

const patch = 'patch:NoSchedule';
const pool = (...lists) =>
  lists.map((taints, index) => node(`n${index}`, taints, { labels: { pool: 'a', host: `n${index}` } }));
const holdOn = ({ uid }, fields = {}) => ({
  uid,
  taints: [taint(patch)],
  replaced: [],
  cordon: false,
  finished: false,
  ...fields,
});
const raised = (records, holds, options = {}) =>
  findingsIn(records, { holds, ...options }).map(({ rule, subject, keys }) =>
    [rule, subject.name, ...keys].join(' '),
  );
const onFirst = { nodeSelector: { host: 'n0' } };
const waiting = (name, spec) =>
  pod(name, spec, { phase: 'Pending', ready: false, createdAt: '2027-01-01T11:00:00Z' });

describe('a node with a daemon, a lone pod and a workload that needs it', () => {
  const nodes = pool([patch], [], []);
  const records = [
    ...nodes,
    controller('DaemonSet', 'logs'),
    pod('logs-0', {}, { nodeName: 'n0', ...ownedBy('DaemonSet', 'logs') }),
    pod('lone', { tolerations: [{ operator: 'Exists', effect: 'NoExecute' }] }, { nodeName: 'n0' }),
    controller('Deployment', 'db', onFirst),
  ];
  const rulesOf = (holds) =>
    findingsIn(records, { holds, poolRules: [{ name: 'clean', never: 'patch' }] }).map(({ rule }) => rule);
  const all = ['unschedulable', 'pool-rule', 'daemonset-will-not-return', 'intruder'];

  it.each([
    ['no hold', [], all],
    ['a hold', [holdOn(nodes[0])], []],
    ['a finished hold', [holdOn(nodes[0], { finished: true })], ['unschedulable', 'pool-rule']],
    ['a hold on an earlier node of its name', [holdOn({ uid: 'earlier' })], all],
    ['a hold of another value', [holdOn(nodes[0], { taints: [taint('patch=x:NoSchedule')] })], all],
  ])('with %s', (_, holds, rules) => expect(rulesOf(holds)).toEqual(rules));
});

it("finds somebody else's taint on a node that a plan has cordoned", () => {
  const [first, ...others] = pool(['node.kubernetes.io/unschedulable:NoSchedule', 'x:NoSchedule'], [], []);
  const records = [{ ...first, unschedulable: true }, ...others];
  expect(raised(records, [holdOn(first, { taints: [], cordon: true })])).toEqual(['pool-drift n0 x']);
});

it('judges a node by the taint whose place the plan has taken', () => {
  const nodes = pool([patch], ['patch=done:NoSchedule'], ['patch=done:NoSchedule']);
  expect(raised(nodes, [holdOn(nodes[0], { replaced: [taint('patch=done:NoSchedule')] })])).toEqual([]);
});

it.each([false, true])('calls no node odd because most of its pool is held (finished: %s)', (finished) => {
  const nodes = pool([patch], [patch], []);
  expect(raised(nodes, [])).toEqual(['pool-drift n2 patch']);
  expect(raised(nodes, [holdOn(nodes[0], { finished }), holdOn(nodes[1], { finished })])).toEqual([]);
});

it('calls no node odd for having what a finished plan gave the rest of its pool', () => {
  const nodes = pool([patch], [patch], [patch]);
  const holds = nodes.slice(0, 2).map((each) => holdOn(each, { finished: true }));
  expect(raised(nodes, holds)).toEqual([]);
});

it('finds a Pending pod unless it waits only for a node that a running plan holds', () => {
  const nodes = pool([patch], [], []);
  const records = [
    ...nodes,
    waiting('local', onFirst),
    waiting('any', {}),
    waiting('lost', { nodeSelector: { host: 'x' } }),
  ];
  const pending = (finished) =>
    findingsIn(records, { holds: [holdOn(nodes[0], { finished })] })
      .filter(({ rule }) => rule === 'pending-pod')
      .map(({ subject }) => subject.name);
  expect([pending(false), pending(true)]).toEqual([
    ['any', 'lost'],
    ['any', 'local', 'lost'],
  ]);
});
