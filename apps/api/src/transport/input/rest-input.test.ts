import {
  applyPlan,
  createPlan,
  hasBody,
  applyPoolRules,
  operations,
  pathParamsOf,
} from '@taintdeck/contract';
import { z } from 'zod';
import { checkInput } from './check-input';
import { restInput } from './rest-input';
import { fieldsOf, partsOf } from './schema-parts';

function read(operation, query, body = '') {
  const params = Object.fromEntries(pathParamsOf(operation).map((name) => [name, 'x']));
  return () => restInput(operation, { originalUrl: `/?${query}`, params }, body);
}

/** For each object that a schema can hold, an input that has a stray field there. */
function strays(schema) {
  const { core } = partsOf(schema, 'input');
  if (core instanceof z.ZodArray) return strays(core.element).map((item) => [item]);
  if (core instanceof z.ZodUnion) return core.options.flatMap(strays);
  if (!(core instanceof z.ZodObject)) return [];
  const deeper = [...fieldsOf(core)].flatMap(([name, field]) =>
    strays(field).map((each) => ({ [name]: each })),
  );
  return [{ stray: 1 }, ...deeper];
}

it('refuses an unknown field at every depth of every body', () => {
  const inputs = operations.filter(hasBody).flatMap(({ body }) => strays(body).map((input) => [body, input]));
  expect(inputs.length).toBeGreaterThan(operations.filter(hasBody).length);
  for (const [body, input] of inputs)
    expect(() => checkInput(body, input)).toThrow('Unrecognized key: "stray". The nearest known one is "');
});

it.each([
  [applyPlan, 'dryRun=All', '', 'at the query string: Unrecognized key: "dryRun".'],
  [applyPlan, 'dryRun', '', 'Unrecognized key: "dryRun".'],
  [applyPlan, 'id=other', '', 'Unrecognized key: "id".'],
  [applyPlan, '', '{"dryRun":true}', 'at its top level: Unrecognized key: "dryRun".'],
  [applyPlan, '', 'dryRun=true', 'not valid JSON'],
  [applyPlan, '', '["dryRun"]', 'expected object'],
  [applyPoolRules, 'dryRun=true', '{"yaml":"rules: []","prune":true}', 'known one is "dryRun", in the body.'],
  [
    createPlan,
    '',
    '{"taints":[{"node":[]}]}',
    'at taints[0]: Unrecognized key: "node". The nearest known one is "nodes".',
  ],
  [createPlan, '', '{"__proto__":{}}', 'Unrecognized key: "__proto__".'],
  [createPlan, '', `{"taints":[${'0,'.repeat(1_000_000)}0]}`, 'at most 100000 values'],
  [createPlan, '', `{"reason":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, 'at reason:'],
])('refuses request %#', (operation, query, body, message) => {
  expect(read(operation, query, body)).toThrow(message);
});

it.each(['', '{}'])('takes %j for no body', (body) => {
  expect(read(applyPlan, '', body)()).toMatchObject({ params: { id: 'x' }, body: undefined });
});

it.each([
  [(item) => z.array(z.array(item)), [Array(1000).fill('a')], '[0][0]'],
  [(item) => z.record(z.string(), item), { ...Array(1000).fill('a') }, '0'],
])('looks no further than the first wrong entry of list %#', (listOf, input, field) => {
  let looks = 0;
  const schema = listOf(z.string().refine(() => ++looks < 0));
  expect(() => checkInput(schema, input)).toThrow(`not valid at ${field}:`);
  expect(looks).toBeLessThanOrEqual(2);
});
