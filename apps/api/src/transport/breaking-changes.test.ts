import { operation } from '@taintdeck/contract';
import { z } from 'zod';
import { breakingChanges } from './breaking-changes.test-kit';
import { openApiOf } from './openapi';

const params = z.object({ limit: z.int().max(10).optional() });
const body = z.object({ mode: z.enum(['a', 'b']) });
const output = z.object({ items: z.array(z.object({ name: z.string() })) });
const documentOf = (changes) => {
  const declared = {
    name: 'x',
    method: 'POST',
    path: '/x',
    summary: '',
    access: 'read',
    params,
    body,
    output,
  };
  return JSON.parse(JSON.stringify(openApiOf([operation({ ...declared, ...changes })], '1')));
};
const itemsOf = (fields) => z.object({ items: z.array(z.object(fields)) });

it.each([
  [{ path: '/y' }, ': gone'],
  [{ status: 201 }, ': no longer answers 200'],
  [{ params: z.object({}) }, ' query.limit: gone'],
  [{ params: params.required() }, ' query.limit: required'],
  [{ params: z.object({ limit: z.int().max(5).optional() }) }, ' query.limit: narrower limit'],
  [{ body: z.object({ mode: z.enum(['a']) }) }, ' body.mode: fewer values'],
  [{ body: body.extend({ more: z.string() }) }, ' body.more: required'],
  [{ output: itemsOf({}) }, ' 200.items[].name: gone'],
  [{ output: itemsOf({ name: z.string().nullable() }) }, ' 200.items[].name: null is new'],
  [{ output: itemsOf({ name: z.string().optional() }) }, ' 200.items[].name: may be absent'],
])('finds break %#', (changes, expected) => {
  expect(breakingChanges(documentOf({}), documentOf(changes))).toEqual([`post /api/v1/x${expected}`]);
});

it('lets additions pass', () => {
  const wider = {
    params: params.extend({ more: z.string().optional() }),
    body: z.object({ mode: z.enum(['a', 'b', 'c']), more: z.string().default('') }),
    output: itemsOf({ name: z.string(), more: z.int() }),
  };
  expect(breakingChanges(documentOf({}), documentOf(wider))).toEqual([]);
});
