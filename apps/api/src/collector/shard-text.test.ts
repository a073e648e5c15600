import { controller, exists, ownedBy, pod } from './records.test-kit';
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

it('writes what pods share once', () => {
  expect(shardText('Pod', [full, full]).match(/"zone"/g)).toHaveLength(1);
});

it('reads plain lists of records', () => {
  const records = [controller('Deployment', 'web', {})];
  expect(shardRecords(shardText('Deployment', records))).toEqual(records);
  expect(shardRecords(JSON.stringify([full]))).toEqual([full]);
});
