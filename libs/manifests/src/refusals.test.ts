import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { ManifestError } from './reading/manifest-error';
import { readManifests } from './read-manifests';
import { itemByItem, nodeYaml, read, refusal, withPodSpec } from './read.test-kit';

const toleration = (...lines) => withPodSpec(`tolerations:\n- ${lines.join('\n  ')}`);
const taints = (...entries) =>
  `${nodeYaml}spec:\n  taints:\n${entries.map((entry) => `  - ${entry}\n`).join('')}`;
const term = (text) =>
  withPodSpec(
    `affinity:\n  nodeAffinity:\n    requiredDuringSchedulingIgnoredDuringExecution:\n      nodeSelectorTerms: ${text}`,
  );

describe('what Kubernetes would refuse', () => {
  it.each([
    ['metadata.name', 'metadata: {name: LONG}'],
    ['metadata.generateName', 'metadata: {generateName: LONG}'],
    ['metadata.namespace', 'metadata: {name: a, namespace: LONG}'],
    ['metadata.uid', 'metadata: {name: a, uid: LONG}'],
    ['metadata.labels.pool', 'metadata: {name: a, uid: u, labels: {pool: LONG}}'],
    ['metadata.ownerReferences[0].kind', 'metadata: {name: a, ownerReferences: [{kind: LONG, name: b}]}'],
    ['metadata.ownerReferences[0].name', 'metadata: {name: a, ownerReferences: [{kind: B, name: LONG}]}'],
    [
      'metadata.ownerReferences[0].uid',
      'metadata: {name: a, ownerReferences: [{kind: B, name: b, uid: LONG}]}',
    ],
    ['spec.taints[0].effect', 'metadata: {name: a, uid: u}\nspec: {taints: [{key: a, effect: LONG}]}'],
  ])('%s has at most 253 characters', async (field, text) => {
    const refused = await refusal(`apiVersion: v1\nkind: Node\n${text.replace('LONG', 'x'.repeat(254))}`);
    expect(refused).toMatchObject({ code: 'manifest_too_long', field, length: 254 });
  });

  it.each(['true', 'yes', 'On', 'n', '1', '1.10', '0x1F', '1e3', '007'])(
    'value: %s needs its quotes',
    async (text) => {
      expect(await refusal(toleration('key: a', `value: ${text}`))).toMatchObject({
        code: 'manifest_unquoted',
        file: 'in.yaml',
        line: 13,
        field: 'spec.tolerations[0].value',
        text,
      });
    },
  );

  it.each([
    ['misspelt_value', toleration('key: a', 'effect: noschedule'), { line: 13, meant: 'NoSchedule' }],
    ['misspelt_value', toleration('key: a', 'operator: Equals'), { line: 13, meant: 'Equal' }],
    ['misspelt_value', withPodSpec('tolerations: [{operator: exists}]', ', uid: u'), { meant: 'Exists' }],
    ['misspelt_value', 'apiVersion: v1\nkind: node\n', { line: 2, meant: 'Node' }],
    ['misspelt_value', 'apiVersion: v1\nkind: Deployment\n', { line: 1, meant: 'apps/v1' }],
    ['unknown_value', toleration('key: a', 'operator: In'), { line: 13, value: 'In' }],
    ['unknown_value', taints('{key: a, effect: Evict}'), { line: 7, value: 'Evict' }],
    ['misspelt_field', toleration('key: a', 'efect: NoSchedule'), { line: 13, meant: 'effect' }],
    ['misspelt_field', withPodSpec('toleration: []'), { line: 11, meant: 'tolerations' }],
    ['unknown_field', toleration('key: a', 'seconds: 5'), { line: 13 }],
    ['misplaced_field', withPodSpec('containers:\n- name: a\n  tolerations: []'), { line: 13 }],
    ['misplaced_field', `${nodeYaml}taints: []`, { line: 5 }],
    ['wrong_type', withPodSpec('tolerations:\n  key: a'), { line: 11, expected: 'list' }],
    ['wrong_type', taints('a=b:NoSchedule'), { line: 7, expected: 'object' }],
    ['wrong_type', toleration('key: a', 'tolerationSeconds: "5"'), { line: 13, expected: 'integer' }],
    [
      'wrong_type',
      withPodSpec('containers: [{resources: {requests: {memory: 1GB}}}]'),
      { expected: 'quantity' },
    ],
    ['key_name_malformed', taints('{key: a b, effect: NoSchedule}'), { line: 7 }],
    ['taint_effect_missing', taints('key: a'), { line: 7 }],
    ['taint_repeated', taints('{key: a, effect: NoExecute}', '{key: a, effect: NoExecute}'), { line: 8 }],
    ['toleration_exists_with_value', toleration('key: a', 'operator: Exists', 'value: b'), { line: 14 }],
    ['toleration_empty_key_needs_exists', toleration('null'), { line: 12 }],
    ['toleration_seconds_need_no_execute', toleration('key: a', 'tolerationSeconds: 5'), { line: 12 }],
    ['missing_field', term('[]'), { line: 14 }],
    ['value_count', term('[{matchExpressions: [{key: a, operator: In}]}]'), { line: 14, wanted: 'some' }],
    ['missing_field', 'kind: Node\nmetadata: {}', { field: 'metadata.name' }],
    ['missing_field', 'apiVersion: v1\nmetadata: {name: a}', { field: 'kind' }],
    ['template', toleration('key: a', 'value: {{ .Values.team }}'), { line: 13 }],
    ['template', toleration('key: a', 'value: "{{ .Values.team }}"'), { line: 13 }],
    ['template', toleration('key: a', 'value: ${TEAM}'), { line: 13 }],
    ['template', withPodSpec('{{- with .Values.tolerations }}\ntolerations: []\n{{- end }}'), { line: 11 }],
    ['template', withPodSpec('tolerations:\n  {{- toYaml . | nindent 8 }}'), { line: 12 }],
    ['template', `{{- if .Values.enabled }}\n${nodeYaml}{{- end }}`, { line: 1 }],
    ['value_malformed', withPodSpec('nodeSelector:\n  pool: "gpu "'), { line: 12 }],
    ['odd_space', nodeYaml.replace(': v1', ':\u00a0v1'), { line: 1 }],
    ['markdown_fence', `\`\`\`yaml\n${nodeYaml}`, { line: 1 }],
    ['markdown_fence', `${nodeYaml}\`\`\`\n`, { line: 5 }],
    ['json_syntax', '// exported\n{\n"kind": "Node"}', { line: 1 }],
    ['misspelt_value', nodeYaml.replace('Node', 'Ｎｏｄｅ'), { line: 2, meant: 'Node' }],
    ['yaml_syntax', withPodSpec('nodeName: "a\nhostNetwork: true'), { line: 11 }],
    ['missing_separator', nodeYaml + nodeYaml, { line: 5 }],
    ['tab_indent', `${nodeYaml}spec:\n\ttaints: []`, { line: 6 }],
    ['yaml_syntax', `${nodeYaml} labels: {}`, { line: 5 }],
    ['unknown_alias', `${nodeYaml}spec: *gpu`, { line: 5, alias: 'gpu' }],
    ['not_an_object', 'NAME STATUS\nn1 Ready\n', { line: 1 }],
    ['no_nodes', 'kind: Pod\nmetadata: {name: a}\nspec: {}', { objects: 1 }],
    ['no_nodes', '', { objects: 0 }],
    ['json_syntax', '{"items": [\n{"a": 1},\n{"b":\n True}]}', { line: 4, found: '"T"' }],
    ['json_syntax', '{"items": [\n{"a": 1},\n]}', { line: 3, found: '"]"' }],
    ['json_syntax', '{"items": [\n{"a": 1}\n],\n"kind": "List",\n}', { line: 5, found: '"}"' }],
    ['json_syntax', '{"items": [\n{"a": "open},\n{"b": 1}]}', { line: 2 }],
    ['json_syntax', '{"items": [\n{"a": "C:\\dir"},\n{"b": 1}]}', { line: 2 }],
    ['json_syntax', '{"kind": "Node",\n// note\n"a": 1}', { line: 2 }],
    ['cut_off', '{"items": [\n{"a": 1},\n{"b": ', { line: 3 }],
    ['cut_off', '{"items": [\n{"a": 1}', { line: 2 }],
    ['list_cut_off', 'apiVersion: v1\nitems:\n- kind: Node\n  metadata: {name: a}\n', { line: 1 }],
    ['not_text', gzipSync(nodeYaml), { line: 1 }],
    ['not_text', Buffer.from(nodeYaml, 'utf16le'), { line: 1 }],
    ['not_text', Buffer.concat([Buffer.from(nodeYaml), Buffer.from(nodeYaml, 'utf16le')]), { line: 5 }],
    ['complex_key', `${nodeYaml}{a: b}: c`, { line: 1 }],
    ['not_text', Buffer.from([0x7f, 0x45, 0x4c, 0x46, 0, 0]), {}],
  ])('%s (%#)', async (code, text, params) => {
    expect(await refusal(text)).toMatchObject({ code: `manifest_${code}`, ...params, tooLarge: false });
  });

  it('names the same line whether a list is read whole or item by item', async () => {
    const item = (name, value) =>
      `- kind: Node\n  metadata:\n    name: ${name}\n    labels:\n      gpu: ${value}\n`;
    const text = `# dump\n---\nitems:\n${item('a', 'x')}\n${item('b', 'true')}kind: List\n`;
    expect((await refusal(text)).line).toBe(14);
    expect((await refusal(text, itemByItem)).line).toBe(14);
    expect((await refusal(`${text.replace('true', 'x')}kind: List\n`, itemByItem)).line).toBe(16);
  });

  it('answers any damage to a file with records or a ManifestError', async () => {
    const sound = [
      toleration('&t {key: a, value: b}') + '  - *t\n',
      JSON.stringify(
        { items: [{ metadata: { name: 'a' }, spec: { taints: [] } }], kind: 'NodeList' },
        null,
        1,
      ),
    ];
    const damage = fc.tuple(
      fc.nat(),
      fc.nat(6),
      fc.constantFrom(...'{}[]"\':,-#&*!|>?\n\t 1', '', 'null', '<<: '),
    );
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...sound), fc.array(damage, { maxLength: 3 }), async (text, edits) => {
        for (const [at, length, typed] of edits) {
          text = text.slice(0, at % text.length) + typed + text.slice((at % text.length) + length);
        }
        await read(text).catch((error) => expect(error).toBeInstanceOf(ManifestError));
      }),
      { seed: 5, numRuns: 1500 },
    );
  });
});

describe('limits', () => {
  it('refuses aliases that multiply', async () => {
    const levels = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n}, `.repeat(9)}]`);
    expect(await refusal(`l0: &l0 x\n${levels.join('\n')}`)).toMatchObject({
      code: 'manifest_too_many_aliases',
      tooLarge: true,
    });
  });

  it.each([
    ['JSON', `{"a": ${'['.repeat(100_000)}`],
    ['flow YAML', `a: ${'['.repeat(100_000)}`],
    ['block YAML', Array.from({ length: 300 }, (_, depth) => `${' '.repeat(depth)}a:\n`).join('')],
    ['an alias inside its own anchor', 'a: &a [*a]'],
  ])('refuses deep nesting in %s', async (_, text) => {
    expect((await refusal(text)).code).toBe('manifest_too_deep');
  });

  it.each([
    ['manifest_object_too_large', '{"a": "', 'x', {}],
    ['manifest_object_too_large', 'a: ', 'x', {}],
    ['manifest_object_too_large', 'items:\n- a:\n', '  - xxxxxxxxxxx\n', {}],
    ['manifest_input_too_large', '', '# comment\n', { totalBytes: 1_000_000 }],
  ])('stops reading endless input with %s', async (code, start, filling, limits) => {
    async function* bytes() {
      yield Buffer.from(start);
      for (;;) yield Buffer.from(filling.repeat(20_000));
    }
    await expect(readManifests([{ name: 'endless', bytes: bytes() }], { limits })).rejects.toMatchObject({
      reason: { code },
      tooLarge: true,
    });
  });

  it('refuses too many objects', async () => {
    const text = `${nodeYaml}---\n${nodeYaml.replace('n1', 'n2')}`;
    expect(await refusal(text, { limits: { objects: 1 } })).toMatchObject({ line: 6, tooLarge: true });
  });

  it('lets other work run while it reads from a source that never waits', async () => {
    let ran = false;
    setImmediate(() => (ran = true));
    async function* bytes() {
      while (!ran) yield Buffer.from(`${nodeYaml}---\n`);
    }
    const { records } = await readManifests([{ name: 'eager', bytes: bytes() }], {
      limits: { totalBytes: 5e6 },
    });
    expect(records).toHaveLength(1);
  });
});
