import { Command } from 'commander';
import { registerCordon, registerDrain } from './drain-commands';
import { requestOf } from './drain-request';
import { judgeForeignFlags, verbFirst } from './kubectl-flags';

function read(line: string) {
  const program = new Command().exitOverride().configureOutput({ writeErr: () => undefined });
  registerDrain(program);
  registerCordon(program);
  let result;
  for (const command of program.commands)
    command.action((words, options) => {
      const notes = judgeForeignFlags(command);
      result = { notes, dryRun: options.dryRun, ...requestOf(command.name(), words, options) };
    });
  program.parse(verbFirst(line.split(' ')), { from: 'user' });
  return result;
}

const none = { unownedPods: false, emptyDirData: false, doNotEvict: false };

it.each([
  [
    'n1 node/n2 nodes/n1 no/n3',
    { taints: [{ nodes: ['n1', 'n2', 'n3'], cordon: true }], strategy: 'evacuate' },
  ],
  ['-l=pool=gpu', { taints: [{ selector: 'pool=gpu' }], reason: 'taintdeck drain -l pool=gpu' }],
  ['--force n1 --ignore-daemonsets=true', { consent: { ...none, unownedPods: true }, notes: [] }],
  ['n1 --force --force=false --delete-emptydir-data=True', { consent: { ...none, emptyDirData: true } }],
  ['n1 --delete-local-data', { consent: { ...none, emptyDirData: true } }],
  ['n1 --override-do-not-evict', { consent: { ...none, doNotEvict: true } }],
  ['n1 --timeout=5m0s', { drainTimeoutSeconds: 300 }],
  ['n1 --timeout 1.5h', { drainTimeoutSeconds: 5400 }],
  ['n1 --timeout=0', { drainTimeoutSeconds: 86_400 }],
  ['--dry-run n1', { dryRun: true, taints: [{ nodes: ['n1'] }] }],
  ['n1 --dry-run=client', { dryRun: true }],
  ['n1 --dry-run=none', { dryRun: false }],
  [
    'n1 --grace-period -1 --disable-eviction=false --pod-selector= --skip-wait-for-delete-timeout=0',
    { notes: [], consent: undefined, rolling: undefined },
  ],
  [
    'n1 --chunk-size=100 -v=6',
    {
      notes: [
        expect.stringMatching(/^--chunk-size has no effect/),
        expect.stringMatching(/^--v has no effect/),
      ],
    },
  ],
  ['n1 --hold 0', { rolling: { holdSeconds: 0 } }],
  [
    'n1 --batch 3 --until rebooted --recovery-timeout 20m --allow-nodes-down',
    { rolling: { batch: 3, until: 'rebooted', recoveryTimeoutSeconds: 1200, allowNodesDown: true } },
  ],
  [
    'n1 --start-at 2999-01-09T02:00:00+01:00 --for 2h',
    { startAt: '2999-01-09T02:00:00+01:00', expiresAt: '2999-01-09T03:00:00.000Z' },
  ],
])('reads drain %s', (args, request) => {
  expect(read(`drain --cluster eu ${args}`)).toMatchObject(request);
});

it.each([
  '--context drain uncordon n1',
  '--context=drain -n shop uncordon n1',
  'uncordon n1 --context drain',
])('takes the cluster from the context in %s', (line) => {
  expect(read(line).taints).toEqual([{ clusters: ['drain'], nodes: ['n1'], cordon: false }]);
});

it.each([
  ['n1 --disable-eviction', '--disable-eviction cannot be honoured'],
  ['n1 --disable-eviction=true', '--disable-eviction cannot be honoured'],
  ['n1 --pod-selector app=web', '--pod-selector cannot be honoured'],
  ['n1 --grace-period=0', '--grace-period cannot be honoured'],
  ['n1 --skip-wait-for-delete-timeout=60', '--skip-wait-for-delete-timeout cannot be honoured'],
  ['n1 --ignore-daemonsets=false', 'daemon pods always stay'],
  ['n1 --as admin', '--as cannot be honoured'],
  ['n1 --token=hunter2', /^--token cannot be honoured(?!.*hunter2)/],
  ['n1 --context us', 'cannot be used with'],
  ['n1 --dry-run=maybe', '--dry-run=maybe'],
  ['n1 --timeout 300', 'with its unit'],
  ['n1 --timeout 25h', 'The most is 24h'],
  ['pod/web', '"pod/web" is no node'],
  ['n1 -l pool=gpu', 'not both'],
  ['--selector=', 'Name a node'],
  ['n1 --batch 3', '--hold 10m, --until released or --until rebooted'],
  ['n1 --hold 1m --until released', 'cannot be used with'],
  ['n1 --hold 1m --for 2h', 'cannot be used with'],
  ['n1 --hold 8d', 'The most is 7d'],
  ['n1 --start-at 2999-01-09T02:00:00', 'with its zone'],
  ['n1 --start-at 2020-01-09T02:00:00Z', 'has passed'],
])('refuses drain %s', (args, cause) => {
  expect(() => read(`drain --cluster eu ${args}`)).toThrow(cause);
});
