import fc from 'fast-check';
import { parse } from 'yaml';
import { quoted } from './cel';
import { defaultSettings, lastingName } from './identities';
import { statusOf, whyUnsupported } from './installed';
import { policyObjects, yamlOf } from './policy-objects';
import { sources } from './random-worlds.test-kit';
import { termsOf } from './terms';

const [world] = fc.sample(sources, { seed: 1, numRuns: 1 });
const empty = { ...world, settings: defaultSettings, users: [], groups: [], rules: [], approvalRules: [] };

it('keeps any text inside its CEL string, on one line', () => {
  const read = (literal) =>
    /^"((?:[^"\\\p{C}\p{Zl}\p{Zp}]|\\["\\]|\\U[\da-f]{8})*)"$/u
      .exec(literal)[1]
      .replace(
        /\\(?:U(.{8})|(.))/g,
        (_, code, character) => character ?? String.fromCodePoint(parseInt(code, 16)),
      );
  const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' }));
  fc.assert(
    fc.property(text, (each) => read(quoted(each)) === each),
    { seed: 1, numRuns: 500 },
  );
});

it('gives the same YAML in whatever order things are stored, and it reads back as it was meant', () => {
  for (const drawn of fc.sample(sources, { seed: 2, numRuns: 10 })) {
    const lists = ['users', 'groups', 'rules', 'approvalRules'].map((name) => [
      name,
      drawn[name].toReversed(),
    ]);
    const objects = policyObjects(termsOf(drawn), 'warn');
    expect(policyObjects(termsOf({ ...drawn, ...Object.fromEntries(lists) }), 'warn')).toEqual(objects);
    const documents = yamlOf(objects).split(/^---\n/m);
    expect(documents.map((text) => parse(text, { version: '1.1' }).spec)).toEqual(
      objects.map(({ spec }) => spec),
    );
  }
});

it('reads no variable in the way that can crash an API server', () => {
  const [nodes, tolerations] = policyObjects(termsOf(world), 'deny');
  for (const { spec } of [nodes, tolerations]) {
    expect(JSON.stringify(spec)).toContain('dyn(variables).');
    expect(JSON.stringify(spec)).not.toContain('variables.');
  }
});

it("guards the labels of tokens' and approvers' scopes, though neither gives kubectl a right", () => {
  const holder = (role, nodeSelector, clusters) => ({
    name: 'a',
    grants: [{ role, nodeSelector, clusters }],
  });
  const terms = termsOf({
    ...empty,
    tokens: [holder('editor', 'ci')],
    groups: [holder('approver', 'zone=a'), holder('viewer', 'seen'), holder('editor', 'far', ['us'])],
  });
  expect(terms).toMatchObject({ guardedLabels: ['ci', 'zone'], users: [], groups: [] });
});

it('says which grants and approval rules it leaves out', () => {
  const terms = termsOf({
    ...empty,
    ownUser: null,
    evicting: ['NoExecute'],
    settings: { ...defaultSettings, groupPrefix: 'sys' },
    groups: [{ name: 'tem:authenticated', grants: [{ role: 'admin' }] }],
    approvalRules: [{ name: 'many', clusters: [], effects: [], nodesOver: 5 }],
  });
  expect(terms).toMatchObject({
    groups: [],
    approvals: [],
    notes: [{ params: { name: 'system:authenticated' } }, { params: { name: 'many' } }],
  });
});

it.each([
  ['taintdeck/botocore-session-1767225600', 'taintdeck/*'],
  ['taintdeck/i-0abc12345def67890', 'taintdeck/*'],
  ['admins/ana@example.com', 'admins/ana@example.com'],
  ['AWSReservedSSO_Admin_0123/10203040', 'AWSReservedSSO_Admin_0123/10203040'],
])('exempts the AWS session %s as %s', (session, pattern) => {
  const role = 'arn:aws:sts::111122223333:assumed-role/';
  expect(lastingName(role + session)).toBe(role + pattern);
});

it('calls a policy with one binding of each mode out of date', () => {
  const terms = termsOf(empty);
  const installed = [...policyObjects(terms, 'warn').slice(0, 3), policyObjects(terms, 'deny')[3]];
  expect(statusOf(installed, terms)).toMatchObject({
    state: 'outdated',
    mode: null,
    reasons: [{ code: 'policy_modes_differ' }],
  });
});

it('knows which versions have no admission policies', () => {
  const versions = ['v1.9.0', 'v1.29.15-eks-1', 'v1.30.0+k3s1', 'v1.100.0', 'odd', null];
  expect(versions.filter(whyUnsupported)).toEqual(['v1.9.0', 'v1.29.15-eks-1']);
});

it('keeps the order of names that installed policies have, in which 10 is before 2', () => {
  const groups = ['team-2', 'team-10'].map((name) => ({ name, grants: [{ role: 'admin' }] }));
  const terms = termsOf({ ...empty, settings: { ...defaultSettings, groupPrefix: '' }, groups });
  expect(terms.groups.map(({ name }) => name)).toEqual(['team-10', 'team-2']);
});
