import { names, nodeYaml, read, refusal, withPodSpec } from './read.test-kit';

const doc = (apiVersion, kind, rest = '', metadata = 'name: x') =>
  `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {${metadata}}\n${rest}\n`;

it('knows a kind by its API group', async () => {
  const input = [
    nodeYaml,
    doc('karpenter.sh/v1', 'NodePool'),
    doc('hypershift.openshift.io/v1beta1', 'NodePool', '', 'name: other'),
    doc('machine.openshift.io/v1beta1', 'MachineSet'),
    doc('cluster.x-k8s.io/v1beta1', 'MachineSet', '', 'name: other'),
    doc('cluster.x-k8s.io/v1beta1', 'MachineDeployment'),
    doc('kueue.x-k8s.io/v1beta1', 'ResourceFlavor'),
    doc('v1', 'ConfigMap', '', 'name: other, labels: {unchecked: yes}'),
    doc('v1', 'ConfigMap', '', 'name: cluster-autoscaler-status'),
  ];
  expect(names(await read(input.join('')))).toEqual([
    'Node/n1',
    'NodePool/x',
    'MachineSet/x',
    'MachineDeployment/x',
    'ResourceFlavor/x',
    'ConfigMap/cluster-autoscaler-status',
  ]);
});

const spread = (fields) => withPodSpec(`topologySpreadConstraints:\n- {topologyKey: zone, ${fields}}`);
const antiAffinity = (term) =>
  withPodSpec(`affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [${term}]}}`);
const poolWithBadTaint = 'spec: {template: {spec: {taints: [{key: "a b", effect: NoSchedule}]}}}';

it.each([
  ['manifest_wrong_type', 'maxSkew', spread('maxSkew: 0, whenUnsatisfiable: DoNotSchedule')],
  ['manifest_missing_field', 'whenUnsatisfiable', spread('maxSkew: 1')],
  ['manifest_misspelt_value', 'whenUnsatisfiable', spread('maxSkew: 1, whenUnsatisfiable: scheduleAnyway')],
  [
    'manifest_misspelt_value',
    'nodeTaintsPolicy',
    spread('maxSkew: 1, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honour'),
  ],
  ['manifest_missing_field', 'topologyKey', antiAffinity('{labelSelector: {}}')],
  ['manifest_unknown_field', 'weight', antiAffinity('{weight: 1, topologyKey: zone}')],
  ['manifest_wrong_type', 'hostPort', withPodSpec('containers: [{ports: [{hostPort: "80"}]}]')],
  [
    'manifest_misspelt_field',
    'claimname',
    withPodSpec('volumes: [{name: v, persistentVolumeClaim: {claimname: c}}]'),
  ],
  [
    'manifest_wrong_type',
    'storage',
    nodeYaml + doc('v1', 'PersistentVolumeClaim', 'spec: {resources: {requests: {storage: 5GB}}}'),
  ],
  [
    'manifest_unknown_field',
    'nodeSelectorTerms',
    nodeYaml + doc('v1', 'PersistentVolume', 'spec: {nodeAffinity: {nodeSelectorTerms: []}}'),
  ],
  [
    'manifest_misspelt_value',
    'volumeBindingMode',
    nodeYaml + doc('storage.k8s.io/v1', 'StorageClass', 'provisioner: p\nvolumeBindingMode: immediate'),
  ],
  ['manifest_misspelt_value', 'apiVersion', nodeYaml + doc('v1', 'StorageClass')],
  ['manifest_key_name_malformed', 'key', nodeYaml + doc('karpenter.sh/v1', 'NodePool', poolWithBadTaint)],
])('refuses with %s at %s', async (code, field, input) => {
  expect(await refusal(input)).toMatchObject({ code, field: expect.stringMatching(`${field}$`) });
});

it('refuses a dump that ends in an error of kubectl, and says so', async () => {
  const failure = 'Error from server (Forbidden): persistentvolumes is forbidden: User "x" cannot list\n';
  expect(await refusal(nodeYaml + failure)).toMatchObject({ code: 'manifest_kubectl_failed', line: 5 });
});

it('accepts what an API server stores unchecked', async () => {
  const stored = 'name: x, uid: u';
  const claims =
    'spec: {template: {spec: {}}, volumeClaimTemplates: [{spec: {accessModes: [readwriteonce]}}]}';
  const input =
    nodeYaml +
    doc('karpenter.sh/v1', 'NodePool', poolWithBadTaint, stored) +
    doc('apps/v1', 'StatefulSet', claims, stored);
  expect(names(await read(input))).toEqual(['Node/n1', 'NodePool/x', 'StatefulSet/x']);
});

it('takes pods and claims as shown only when a cluster has some', async () => {
  const unreadIn = async (...documents) => (await read(nodeYaml + documents.join(''))).unread;
  const others = [
    doc('v1', 'Namespace'),
    doc('v1', 'PersistentVolume'),
    doc('storage.k8s.io/v1', 'StorageClass', 'provisioner: p'),
  ];
  expect(await unreadIn()).toEqual([
    'Pod',
    'PersistentVolumeClaim',
    'PersistentVolume',
    'StorageClass',
    'Namespace',
  ]);
  expect(await unreadIn(...others, doc('v1', 'Pod', 'spec: {}'), doc('v1', 'PersistentVolumeClaim'))).toEqual(
    ['Pod', 'PersistentVolumeClaim'],
  );
  expect(
    await unreadIn(
      ...others,
      doc('v1', 'Pod', 'spec: {nodeName: n1}'),
      doc('v1', 'PersistentVolumeClaim', 'status: {phase: Pending}'),
    ),
  ).toEqual([]);
});
