import fc from 'fast-check';
import { stringify } from 'yaml';
import { readManifests } from './read-manifests';
import { chunksOf, itemByItem, names, nodeYaml, read, refusal } from './read.test-kit';

const json = (value) => `${JSON.stringify(value, null, 4)}\n`;
const yaml = (value) => stringify(value, { indentSeq: false });
const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'a' } };
const list = { apiVersion: 'v1', items: [node], kind: 'List', metadata: { resourceVersion: '' } };
const lineAfter = (text) => text.split('\n').length;

describe.each([
  ['JSON', json(list)],
  ['YAML', yaml(list)],
  ['one YAML object', yaml(node)],
])("kubectl's stderr beside %s", (_, dump) => {
  it.each([
    'Warning: v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice',
    "E1229 14:00:01.123456   12345 memcache.go:287] couldn't get resource list for metrics.k8s.io/v1beta1: no",
    'No resources found in ml namespace.',
  ])('is skipped with a note, before and after: %s', async (remark) => {
    for (const options of [{}, itemByItem]) {
      const result = await read(`${remark}\n${dump}${remark}`, options);
      expect(names(result)).toEqual(['Node/a']);
      expect(result.notes.map(({ code, params }) => [code, params.line])).toEqual([
        ['manifest_kubectl_remark', 1],
        ['manifest_kubectl_remark', lineAfter(dump) + 1],
      ]);
    }
  });

  it.each([
    'Error from server (Forbidden): poddisruptionbudgets.policy is forbidden: User "x" cannot list resource "poddisruptionbudgets" in API group "policy" at the cluster scope',
    'Error from server (NotFound): namespaces "ml" not found',
    'error: the server doesn\'t have a resource type "nodepools"',
    'Unable to connect to the server: EOF',
  ])('is refused as a failure, before and after: %s', async (text) => {
    const failed = { code: 'manifest_kubectl_failed', text };
    expect(await refusal(`${text}\n${dump}`)).toMatchObject({ ...failed, line: 1 });
    for (const options of [{}, itemByItem])
      expect(await refusal(dump + text, options)).toMatchObject({ ...failed, line: lineAfter(dump) });
  });
});

it.each([
  'Name:               gpu-1\nRoles:              <none>\nLabels:             pool=gpu\n',
  'Name:         ml\nLabels:       <none>\nStatus:       Active\n\nNo resource quota.\n',
])('names the output of kubectl describe', async (text) => {
  expect(await refusal(text)).toMatchObject({ code: 'manifest_describe_output', line: 1 });
});

describe.each([
  ['JSON', json],
  ['YAML', (value) => `---\n${yaml(value)}`],
])('kubectl cluster-info dump as %s', (_, print) => {
  const typed = (kind, items) => print({ kind: `${kind}List`, apiVersion: 'v1', items });
  const logOf = (pod, log) =>
    ['START', 'END'].map((end) => `==== ${end} logs for container app of pod ${pod} ====\n`).join(log);
  const namespaceOf = (namespace, log) =>
    typed('ReplicationController', []) +
    typed('Pod', [{ metadata: { name: 'web', namespace, uid: namespace }, spec: { nodeName: 'a' } }]) +
    logOf(`${namespace}/web`, log);
  const dumpWith = (log) =>
    typed('Node', [{ metadata: { name: 'a' } }]) + namespaceOf('x', log) + namespaceOf('z', log);

  it('is read whatever its logs hold', async () => {
    const part = fc.constantFrom(
      ...[nodeYaml, json(node), '---\n', '{"', '\0', 'error: no\n', '污', '\n', logOf('o/o', '')],
    );
    const sizes = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1 });
    await fc.assert(
      fc.asyncProperty(fc.array(part), sizes, async (log, cuts) => {
        const result = await read(dumpWith(log.join('')), {}, cuts);
        expect(names(result)).toEqual(['Node/a', 'Pod/web', 'Pod/web']);
        expect(result.notes).toMatchObject([
          { code: 'manifest_cluster_info_dump', params: { namespaces: 2 } },
        ]);
      }),
      { seed: 7, numRuns: 40 },
    );
  });

  it('passes over a log that is larger than any object may be', async () => {
    const result = await read(dumpWith('x'.repeat(100_000)), { limits: { objectBytes: 2000 } });
    expect(names(result)).toHaveLength(3);
  });

  it('leaves what runs where unknown when it cannot be of every namespace', async () => {
    expect((await read(dumpWith(''))).unread).toContain('Pod');
  });

  it('leaves the kinds that it never holds unknown', async () => {
    const { unread } = await read(dumpWith('') + namespaceOf('v', '') + namespaceOf('w', ''));
    expect(unread).toEqual(expect.arrayContaining(['PodDisruptionBudget', 'StatefulSet']));
    expect(unread).not.toContain('Pod');
  });

  it('counts the lines of its logs', async () => {
    const dump = dumpWith('one\ntwo');
    expect(await refusal(`${dump}error: no`)).toMatchObject({ line: lineAfter(dump) });
  });

  it('is refused when it was cut off inside a log', async () => {
    const dump = dumpWith('one\n');
    const line = lineAfter(dump) - 3;
    expect(await refusal(dump.slice(0, -20))).toMatchObject({ code: 'manifest_log_cut_off', line });
  });
});

describe('an input that gives nothing', () => {
  const besideNodes = (...files) =>
    readManifests([
      { name: 'nodes.yaml', bytes: chunksOf(nodeYaml) },
      ...files.map(([name, text, directory]) => ({ name, directory, bytes: chunksOf(text) })),
    ]);
  const service = 'apiVersion: v1\nkind: Service\nmetadata: {name: web}\n';

  it.each(['', '# Source: a.yaml\n---\n', 'replicaCount: 1\n'])('is refused when it is %j', async (text) => {
    await expect(besideNodes(['stdin', text])).rejects.toMatchObject({
      reason: { code: 'manifest_no_objects', params: { file: 'stdin' } },
    });
  });

  it.each([service, json({ ...list, items: [] })])('gets a note when it is %j', async (text) => {
    const { notes } = await besideNodes(['a.yaml', text]);
    expect(notes).toEqual([{ code: 'manifest_nothing_used', params: { file: 'a.yaml' } }]);
  });

  it('is a whole directory, not one of its files', async () => {
    const empty = ['chart/a.yaml', '', 'chart'];
    expect((await besideNodes(empty, ['chart/b.yaml', yaml(node), 'chart'])).notes).toEqual([]);
    await expect(besideNodes(empty)).rejects.toMatchObject({ reason: { params: { file: 'chart' } } });
  });
});
