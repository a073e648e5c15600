import { readdirSync, readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { checkedKinds, ManifestPack, packFiles } from '@taintdeck/contract';
import { deployment } from '@taintdeck/lab';
import { readManifests, sampleFleet } from '@taintdeck/manifests';

const read = (text, options = {}) =>
  readManifests([{ name: 'in', bytes: Readable.from([Buffer.from(text)]) }], { partial: true, ...options });

async function packed(text) {
  const pack = new ManifestPack();
  const { records } = await read(text, { onObject: (object, place) => pack.add(object, place) });
  return { pack, records };
}

/** Who manages an object decides no finding. */
const judged = (records) =>
  records.map(({ markers, fieldManager, cordonManager, labelManagers, ...record }) => record);

const fixtures = new URL('fixtures/', import.meta.url);
const spark = {
  apiVersion: 'sparkoperator.k8s.io/v1beta2',
  kind: 'SparkApplication',
  metadata: { name: 'pi' },
  spec: {
    arguments: ['hunter2'],
    mainApplicationFile: 'https://example.com/pi.jar?signature=hunter2',
    deps: { repositories: ['https://ci:hunter2@example.com/maven'] },
    sparkConf: {
      'spark.hadoop.fs.s3a.secret.key': 'hunter2',
      'spark.driver.memory': '3g',
      'spark.executor.memoryOverheadFactor': '0.5',
      'spark.kubernetes.driver.request.cores': '3',
      'spark.kubernetes.node.selector.pool': 'batch',
    },
    driver: { envVars: { A: 'hunter2' }, javaOptions: '-Dpassword=hunter2' },
    executor: {},
  },
};
const withSecrets = JSON.stringify([
  spark,
  { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData: { a: 'hunter2' } },
  { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { a: 'hunter2' } },
  {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: 'smb', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
    provisioner: 'smb.csi.k8s.io',
    mountOptions: ['password=hunter2'],
  },
  {
    apiVersion: 'kafka.strimzi.io/v1beta2',
    kind: 'KafkaConnect',
    metadata: { name: 'connect' },
    spec: {
      jvmOptions: { javaSystemProperties: [{ name: 'javax.net.ssl.trustStorePassword', value: 'hunter2' }] },
      build: { plugins: [{ artifacts: [{ url: 'https://ci:hunter2@example.com/a.jar' }] }] },
    },
  },
  {
    apiVersion: 'apps.openshift.io/v1',
    kind: 'DeploymentConfig',
    metadata: { name: 'old' },
    spec: {
      strategy: { type: 'Custom', customParams: { environment: [{ name: 'A', value: 'hunter2' }] } },
      template: { spec: { volumes: [{ gitRepo: { repository: 'https://ci:hunter2@example.com/a' } }] } },
    },
  },
  { apiVersion: 'cluster.x-k8s.io/v1beta1', kind: 'Cluster', spec: { topology: { variables: ['hunter2'] } } },
  deployment('web', {
    annotations: {
      'kubernetes.io/change-cause': 'kubectl set env deploy/web A=hunter2',
      'cnpg.io/podSpec': '{"containers":[{"env":[{"name":"A","value":"hunter2"}]}]}',
      'kubectl.kubernetes.io/last-applied-configuration': 'hunter2',
      'example.com/a': 'hunter2',
    },
    nodeSelector: { env: 'prod', entrypoint: 'a' },
    podSpec: { containers: [{ name: 'a', args: ['hunter2'], env: [{ name: 'A', value: 'hunter2' }] }] },
  }),
]);

const annotatedAs = (apiVersion, kind, annotations, spec = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'a', annotations },
  spec,
});
const annotated = JSON.stringify([
  annotatedAs('v1', 'Namespace', {
    'scheduler.alpha.kubernetes.io/node-selector': 'a=b',
    'openshift.io/node-selector': 'c=d',
  }),
  annotatedAs('v1', 'Pod', {
    'kubernetes.io/config.mirror': 'a',
    'batch.kubernetes.io/job-index-failure-count': '1',
    'karpenter.sh/do-not-disrupt': 'true',
  }),
  annotatedAs('v1', 'PersistentVolumeClaim', {
    'volume.beta.kubernetes.io/storage-class': 'a',
    'volume.kubernetes.io/selected-node': 'a',
  }),
  annotatedAs('machine.openshift.io/v1beta1', 'MachineSet', {
    'machine.openshift.io/vCPU': '4',
    'capacity.cluster-autoscaler.kubernetes.io/memory': '8Gi',
  }),
  annotatedAs('cluster.x-k8s.io/v1beta1', 'MachineDeployment', {
    'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size': '2',
  }),
  annotatedAs('postgresql.cnpg.io/v1', 'Cluster', { 'cnpg.io/hibernation': 'on' }),
  annotatedAs(
    'kafka.strimzi.io/v1beta2',
    'Kafka',
    { 'strimzi.io/node-pools': 'enabled' },
    { kafka: { replicas: 3 } },
  ),
]);

it.each([
  ...readdirSync(fixtures).map((name) => [name, readFileSync(new URL(name, fixtures), 'utf8')]),
  ['the sample fleet', JSON.stringify(sampleFleet(new Date())[2].objects)],
  ['objects with secrets', withSecrets],
  ['objects with annotations that are read', annotated],
])('what is sent of %s is judged as the whole is', async (_name, text) => {
  const { pack, records } = await packed(text);
  expect(judged((await read(pack.text)).records)).toEqual(judged(records));
});

it('sends no secret, from the command or from the browser', async () => {
  const { pack } = await packed(withSecrets);
  expect(pack.text).not.toContain('hunter2');
  const objectsIn = ({ text }) => text.split('\n').map((line) => JSON.parse(line));
  const inBrowser = packFiles([{ name: 'in', text: withSecrets }]);
  expect([objectsIn(inBrowser.pack), inBrowser.leftOut]).toEqual([
    objectsIn(pack),
    ['Cluster', 'ConfigMap', 'Secret'],
  ]);
});

it("lets the browser send every operator's kind that the manual lists", () => {
  const [, table] = /### Operators' resources\n\n.*\n\n((?:\|.*\n)+)/.exec(
    readFileSync('docs/reference/check.md', 'utf8'),
  );
  const kinds = table
    .split('\n')
    .slice(2, -1)
    .flatMap((row) => row.split('|')[2].trim().split(', '));
  expect(kinds.filter((kind) => !checkedKinds.has(kind))).toEqual(['Template']);
});

it('reads a date in a label as text in the browser too', () => {
  const text = 'kind: List\nitems:\n- {kind: Service}\n- kind: Node\n  metadata: {labels: {day: 2027-01-01}}';
  const { pack } = packFiles([{ name: 'in', text }]);
  expect([JSON.parse(pack.text).metadata.labels, pack.placeOf(1)]).toEqual([
    { day: '2027-01-01' },
    { file: 'in', line: 4 },
  ]);
});

it('stops at the object that no longer fits in a request', async () => {
  const pod = (index) => JSON.stringify({ kind: 'Pod', metadata: { name: `p${index}` }, spec: {} });
  await expect(
    packed(Array.from({ length: 5002 }, (_, index) => pod(index)).join('\n')),
  ).rejects.toMatchObject({
    reason: { code: 'check_too_large', params: { line: 5001 } },
  });
});
