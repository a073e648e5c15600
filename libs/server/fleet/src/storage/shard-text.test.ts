import { controller, exists, ownedBy, pod } from '@taintdeck/kube/records.test-kit';
import { shardRecords, shardText } from './shard-text';

const affinity = {
  nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [{ matchExpressions: [{ key: 'zone', operator: 'In', values: ['a'] }] }],
    },
  },
};
const full = pod(
  'line\nbreak',
  {
    tolerations: [exists('a')],
    nodeSelector: { pool: 'gpu' },
    affinity,
    nodeName: 'n',
    hostNetwork: true,
    runtimeClassName: 'sandbox',
    containers: [{ resources: { requests: { cpu: '1' } }, ports: [{}] }],
  },
  {
    ...ownedBy('Job', 'report'),
    uid: 'u',
    labels: { app: 'report' },
    createdAt: '2031-01-01T00:00:00Z',
    scheduledAt: '2031-01-01T00:00:01Z',
    generateName: 'report-',
    disruptionReason: 'DeletionByTaintManager',
  },
);
const flags = ['admitted', 'ready', 'mirror', 'terminating'];

it('gives every field of a pod back', () => {
  const pods = [pod('bare', {}), full, ...flags.map((flag) => ({ ...full, [flag]: !full[flag] }))];
  const text = shardText('Pod', pods);
  expect(shardRecords(text)).toEqual(pods);
});

it('gives constraints and details back, each without the other', () => {
  const claiming = pod('db-0', {
    volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data-db-0' } }],
  });
  const pods = [claiming, pod('waiting', {}, { details: { schedulerMessage: '0/3 nodes' } })];
  expect(shardRecords(shardText('Pod', pods))).toStrictEqual(pods);
});

it('opens a row of format 1, whose constraints are unknown', () => {
  const parts = [null, {}, [], ['volumes']];
  const row = ['u', 'db-0', '7', null, 'shop', null, 0, 1, 2, 1, 0, null, false, null, 1, 3];
  const pods = [[...row, true, 'n', 'Running', true, false, false, null, null]];
  const [opened] = shardRecords(JSON.stringify({ parts, pods }));
  expect(opened).toMatchObject({
    name: 'db-0',
    nodeName: 'n',
    ready: true,
    spec: { unmodelled: ['volumes'] },
  });
  expect(['constraints' in opened.spec, 'details' in opened]).toEqual([false, false]);
});

it('writes what pods share once', () => {
  expect(shardText('Pod', [full, full]).match(/"zone"/g)).toHaveLength(1);
});

it('reads plain lists of records', () => {
  const records = [controller('Deployment', 'web', {})];
  expect(shardRecords(shardText('Deployment', records))).toEqual(records);
  expect(shardRecords(JSON.stringify([full]))).toEqual([full]);
});
