import fc from 'fast-check';
import { stringify } from 'yaml';
import { defaultLimits } from '../reading/limits';
import { Reading } from '../reading/reading';
import { parseBlockYaml } from './parse-block-yaml';
import { parseYaml } from './parse-yaml';

const quickly = (text) => parseBlockYaml(text, defaultLimits.depth);
const byLibrary = (text) =>
  parseYaml({ file: 'f', line: 1, role: 'document', format: 'yaml', text }, new Reading(defaultLimits));

const kubectlOutput = `metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1"}

      # not a comment
    quoted: 'it''s: "this"'
  managedFields:
  - fieldsV1:
      f:status:
        .: {}
        k:{"type":"Ready"}:
          f:status: {}
    time: "2026-01-01T00:00:00Z"
spec:
  args:
  - --listen=:80
  - "1"
  - http://example.com/#a
  empty:
  priority: -10
  tolerations: []
status:
  message: '0/3 nodes are available: 3 node(s) had
    untolerated taint(s).'
  reason: a long line that kubectl
    has wrapped
`;

describe('the quick YAML parser', () => {
  it('reads what kubectl writes, as the library does', async () => {
    expect(quickly(kubectlOutput)).toEqual(await byLibrary(kubectlOutput));
  });

  async function agreesWhereItAnswers(texts, numRuns) {
    let answered = 0;
    await fc.assert(
      fc.asyncProperty(texts, async (text) => {
        const value = quickly(text);
        if (value === undefined) return;
        answered++;
        expect(value).toEqual(await byLibrary(text));
      }),
      { seed: 11, numRuns: numRuns * Number(process.env.FUZZ ?? 1) },
    );
    expect(answered).toBeGreaterThan(numRuns / 10);
  }

  it('agrees with the library on generated documents', async () => {
    const word = fc.string({ unit: fc.constantFrom(...'abn01 .-:#"\'\\\n,{'), maxLength: 24 });
    const { map } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        word,
        fc.integer(),
        fc.boolean(),
        tie('map'),
        fc.array(tie('value'), { maxLength: 3 }),
      ),
      map: fc.dictionary(fc.constantFrom('a', 'b/c', 'on', '1', 'd e'), tie('value'), { maxKeys: 3 }),
    }));
    const style = fc.record({
      indentSeq: fc.boolean(),
      lineWidth: fc.constantFrom(0, 12),
      minContentWidth: fc.constant(0),
    });
    await agreesWhereItAnswers(
      fc.tuple(map, style).map(([value, options]) => stringify(value, options)),
      1500,
    );
  });

  it('agrees with the library on damaged documents', async () => {
    const typed = fc.constantFrom(...'{}[]"\':,-#&*!|>?\\\n 1', '', '  ', '\n  ', '- ', ': ', ' #');
    const edits = fc.array(fc.tuple(fc.nat(kubectlOutput.length), fc.nat(4), typed), {
      minLength: 1,
      maxLength: 3,
    });
    const damage = (text, [at, length, insert]) => text.slice(0, at) + insert + text.slice(at + length);
    await agreesWhereItAnswers(
      edits.map((list) => `${list.reduce(damage, kubectlOutput)}\n`),
      2000,
    );
  });
});
