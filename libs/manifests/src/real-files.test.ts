import fc from 'fast-check';
import { stringify } from 'yaml';
import { readManifests } from './read-manifests';
import { chunksOf, itemByItem, names, nodeYaml, read, withPodSpec } from './read.test-kit';
import { sampleFleet, sampleRecords } from './sample/sample-fleet';

const node = (name) => ({ apiVersion: 'v1', kind: 'Node', metadata: { name } });
const bare = (name) => ({ metadata: { name } });
const json = JSON.stringify;
const list = (items) => ({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });
const yaml = (value) => stringify(value, { version: '1.1', indentSeq: false, aliasDuplicateObjects: false });

describe('wrappers', () => {
  const [a, b] = [node('a'), node('b')];
  const kindLast = { apiVersion: 'v1', items: [bare('a'), bare('b')], kind: 'NodeList' };
  const kindFirst = { kind: 'NodeList', apiVersion: 'v1', items: [bare('a'), bare('b')] };

  it.each([
    [
      'helm output',
      `---\n# Source: a.yaml\n${yaml(a)}---\n# Source: empty.yaml\n---\n\n--- # b\n${yaml(b)}...\n`,
    ],
    ['a YAML List', yaml(list([a, b]))],
    ['an indented List with comments', stringify(list([a, b])).replaceAll('  - ', '# next\n  - ')],
    ['a List in a List', yaml(list([list([a]), b]))],
    ['a YAML NodeList with its kind last', yaml(kindLast)],
    ['a JSON NodeList with its kind last', json(kindLast)],
    ['a JSON NodeList with its kind first', json(kindFirst, null, '\t')],
    ['lists appended with >>', yaml(list([a])) + yaml(list([])) + yaml(list([b]))],
    ['concatenated JSON', json(a) + json(b)],
    ['JSON lines', `${json(a)}\n${json(b)}\n`],
    ['a JSON array', json([a, list([b])], null, 2)],
    ['a YAML array', yaml([a, b])],
    ['JSON and YAML in one file', `${yaml(a)}---\n${json(b)}\n---\n[]`],
    ['files with BOMs, joined', `\uFEFF${yaml(a)}\uFEFF---\n${yaml(b)}`],
    [
      'flow style',
      '---\n{apiVersion: "v1", kind: "Node", metadata: {name: "a",},}\n--- {kind: Node, metadata: {name: b}}',
    ],
    ['a directive', `%YAML 1.1\n---\n${yaml(a)}---\n${yaml(b)}`],
    ['a List of null', `${yaml(list(null))}---\n${yaml(list([a, null, b]))}`],
  ])('reads %s', async (_, text) => {
    for (const options of [{}, itemByItem]) {
      const result = await read(text, options);
      expect([names(result), result.notes]).toEqual([['Node/a', 'Node/b'], []]);
    }
  });

  it('reads a typed list too long to wait uncompressed for its kind', async () => {
    const items = Array.from({ length: 3000 }, (_, index) => ({
      ...bare(`n${index}`),
      padding: 'x'.repeat(300),
    }));
    const result = await read(json({ apiVersion: 'v1', items, kind: 'NodeList' }));
    expect(names(result)).toEqual(items.map(({ metadata }) => `Node/${metadata.name}`));
  });
});

describe('content', () => {
  it('passes over unrelated kinds, and custom resources that share a name with ours', async () => {
    const others = [
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' }, data: { rule: '{{ $labels.job }}' } },
      { apiVersion: 'longhorn.io/v1beta2', kind: 'Node', metadata: { name: 'disk' }, spec: { taints: 1 } },
      { apiVersion: 'batch.volcano.sh/v1alpha1', kind: 'JobList', items: [bare('gang')] },
    ];
    const result = await read([node('a'), ...others].map(yaml).join('---\n'));
    expect([names(result), result.notes]).toEqual([['Node/a'], []]);
  });

  it('resolves anchors and merge keys, across the items of a list too', async () => {
    const { records } = await read(`kind: List
items:
- kind: Node
  metadata: {name: a}
  spec:
    taints:
    - &gpu {key: gpu, value: a100, effect: NoSchedule}
- kind: Node
  metadata: {name: b}
  spec:
    taints:
    - *gpu
    - effect: NoExecute
      <<: *gpu
`);
    expect(records[1].taints).toEqual([
      { key: 'gpu', value: 'a100', effect: 'NoSchedule' },
      { key: 'gpu', value: 'a100', effect: 'NoExecute' },
    ]);
  });

  it('reads literal, folded and wrapped strings as kubectl writes them', async () => {
    const lines = ['a: |-\n    x', 'b: >-\n    y', "c: 'z'", '"d": "\\x41"', 'e: !custom w'];
    const { records } = await read(
      withPodSpec(`nodeName: one\n  two\nnodeSelector:\n  ${lines.join('\n  ')}`),
    );
    expect(records[1]).toMatchObject({
      nodeName: 'one two',
      spec: { nodeSelector: { a: 'x', b: 'y', c: 'z', d: 'A', e: 'w' } },
    });
  });

  it('takes null as absent', async () => {
    const plain = await read(withPodSpec('containers: []'));
    expect(await read(withPodSpec('tolerations: null\nnodeSelector:\naffinity: ~'))).toEqual(plain);
    const { records } = await read(
      withPodSpec('tolerations:\n- {operator: Exists, key: null, tolerationSeconds: null}'),
    );
    expect(records[1].spec.tolerations).toEqual([{ operator: 'Exists' }]);
  });

  it('keeps dates, versions and quoted words as the strings they are', async () => {
    const { records } = await read(
      withPodSpec('nodeSelector: {a: 2024-01-02, b: 1.2.3, c: "yes", d: !!str 1, __proto__: x}', ', uid: u'),
    );
    expect(json(records[1].spec.nodeSelector)).toBe(
      '{"__proto__":"x","a":"2024-01-02","b":"1.2.3","c":"yes","d":"1"}',
    );
  });

  it('lets brackets and quotes run on without indentation, as Kubernetes does', async () => {
    const { records } = await read(
      withPodSpec('tolerations: [\n{key: a},\n{key: b}\n]\nnodeName: "one\ntwo"#note'),
    );
    expect(records[1]).toMatchObject({
      nodeName: 'one two',
      spec: { tolerations: [{ key: 'a' }, { key: 'b' }] },
    });
  });

  it('lets the later of two objects win, and says so', async () => {
    const { records, notes } = await readManifests([
      { name: 'old.yaml', bytes: chunksOf(nodeYaml) },
      { name: 'new.yaml', bytes: chunksOf(`# cordoned\n${nodeYaml}spec: {unschedulable: true}`) },
    ]);
    expect(records).toMatchObject([{ name: 'n1', unschedulable: true }]);
    expect(notes).toEqual([
      { code: 'manifest_repeated_object', params: { file: 'new.yaml', line: 2, object: 'Node/n1' } },
    ]);
  });

  it('keeps apart objects that share a UID or a generateName', async () => {
    const copies = ['a', 'b'].map((name) => ({ ...node(name), metadata: { name, uid: 'same' } }));
    const hook = { kind: 'Pod', metadata: { generateName: 'hook-' }, spec: {} };
    const { records } = await read(json([...copies, hook, hook]));
    expect(new Set(records.map(({ uid }) => uid)).size).toBe(4);
  });

  it('keeps an operator from a newer Kubernetes when an API server stored it', async () => {
    const { records, notes } = await read(
      withPodSpec('tolerations:\n- {key: v, operator: SemverGt, value: v1.2.0}', ', uid: u'),
    );
    expect(records[1].spec.tolerations[0].operator).toBe('SemverGt');
    expect(notes).toMatchObject([{ code: 'manifest_newer_value', params: { line: 12, value: 'SemverGt' } }]);
  });

  it.each([
    ['manifest_repeated_key', withPodSpec('nodeName: a\nnodeName: b'), 12],
    ['manifest_comparison_off', withPodSpec('tolerations:\n- {key: sla, operator: Gt, value: "9"}'), 12],
    ['manifest_no_kind', `${nodeYaml}---\nreplicaCount: 1\n`, 6],
    [
      'manifest_kind_not_judged',
      `${nodeYaml}---\nkind: CloneSet\nspec: {template: {spec: {containers: []}}}`,
      6,
    ],
    ['manifest_kubectl_remark', `Warning: v1 Endpoints is deprecated\n${json(node('a'))}`, 1],
    ['manifest_kubectl_remark', `\nE1229 14:00:01.123456   12345 memcache.go:287] no list\n${nodeYaml}`, 2],
    ['manifest_one_page', json({ ...list([node('a')]), metadata: { continue: 'abc' } }), 1],
  ])('notes %s', async (code, text, line) => {
    expect((await read(text)).notes).toMatchObject([{ code, params: { line } }]);
  });

  it('counts notes past the tenth of a kind', async () => {
    const { notes } = await read(Array(26).fill(nodeYaml).join('---\n'));
    expect(notes.slice(10)).toEqual([{ code: 'manifest_more_notes', params: { count: 15 } }]);
  });
});

describe('any form of the same objects', () => {
  const staging = sampleFleet(new Date('2026-03-01T12:00:00Z'))[2];
  const awkward = { note: 'naïve 污点 🙂 "items": [{\\"', script: 'a\n---\nitems:\n- b\n' };
  const objects = staging.objects.map((object) => ({
    ...object,
    metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, ...awkward } },
  }));
  const layouts = [
    (some) => some.map(yaml).join('---\n'),
    (some) => yaml(list(some)),
    (some) => stringify(list(some), { version: '1.1', indent: 4, aliasDuplicateObjects: false }),
    (some) => json(list(some), null, 4),
    (some) => json(some),
    (some) => some.map((object) => json(object)).join(''),
  ];
  const encodings = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\uFEFF${text}`),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  ];
  const byUid = (records) => records.toSorted((a, b) => a.uid.localeCompare(b.uid));

  it('gives the same records, however it is encoded and cut into chunks', async () => {
    const form = fc.record({
      others: fc.subarray(objects.slice(1), { maxLength: 6 }),
      layout: fc.constantFrom(...layouts),
      encode: fc.constantFrom(...encodings),
      lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
      options: fc.constantFrom({}, itemByItem),
      sizes: fc.array(fc.oneof(fc.integer({ min: 1, max: 7 }), fc.integer({ min: 1, max: 3000 })), {
        minLength: 1,
      }),
    });
    await fc.assert(
      fc.asyncProperty(form, async ({ others, layout, encode, lineEnd, options, sizes }) => {
        const some = [objects[0], ...others];
        const { records, notes } = await read(encode(layout(some).replaceAll('\n', lineEnd)), options, sizes);
        expect(notes).toEqual([]);
        expect(byUid(records)).toEqual(byUid(sampleRecords({ ...staging, objects: some })));
      }),
      { seed: 3, numRuns: 150 },
    );
  });
});

it('cuts JSON between its items whatever their strings hold', async () => {
  const written = fc.constantFrom(
    ...['\\u003c', '\\u6c61', '\\ud83d', '\\ude00', '\\u0000', '\\"', '\\\\', '\\n', '\\/'],
    ...['污', 'é', '😀', '\uFEFF', '\u2028', '\x7f', '],', '}', '-1.5e3'],
  );
  const sizes = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(fc.array(written), sizes, async (parts, cuts) => {
      const item = (name) =>
        `{"x": ["${parts.join('')}", -1.50E+3, null, true], ${json(node(name)).slice(1)}`;
      const dump = `{"kind": "List", "items": [${item('a')},\n${item('b')}]}${item('c')}`;
      expect(names(await read(dump, {}, cuts))).toEqual(['Node/a', 'Node/b', 'Node/c']);
    }),
    { seed: 7, numRuns: 300 },
  );
});
