import { z } from 'zod';
import { replyText, reusable } from './reply-text';

const listing = (item, before = {}) => ({
  output: z.object({ ...before, items: z.array(item), total: z.int() }),
});
const names = listing(z.object({ name: z.string() }));

it('writes reusable items among others, each with only what the shape names', () => {
  const kept = reusable({ name: '"]}', secret: 'hidden' });
  const reply = { total: 2, items: [kept, { name: 'b', secret: 'hidden' }], secret: 'hidden' };
  const expected = JSON.stringify({ items: [{ name: '"]}' }, { name: 'b' }], total: 2 });
  expect([replyText(names, reply), replyText(names, reply)]).toEqual([expected, expected]);
});

it('reads a reusable item once, and any other each time', () => {
  let readings = 0;
  const counted = () => ({
    get name() {
      readings++;
      return 'a';
    },
  });
  const readingsAgain = (item) => {
    replyText(names, { items: [reusable({ name: 'b' }), item], total: 2 });
    readings = 0;
    replyText(names, { items: [reusable({ name: 'b' }), item], total: 2 });
    return readings;
  };
  expect(readingsAgain(reusable(counted()))).toBe(0);
  expect(readingsAgain(counted())).toBeGreaterThan(0);
});

it('does not carry an item’s text over to another shape', () => {
  const reply = { items: [reusable({ name: 'a', server: 'https://api.example.com' })], total: 1 };
  expect(replyText(listing(z.object({ server: z.string() })), reply)).toContain('api.example.com');
  expect(replyText(names, reply)).toBe('{"items":[{"name":"a"}],"total":1}');
});

it('writes a list that is not the reply’s first field', () => {
  const operation = listing(z.object({ name: z.string() }), { title: z.string() });
  const reply = { title: 't', items: [reusable({ name: 'a' })], total: 1 };
  expect(JSON.parse(replyText(operation, reply))).toEqual(reply);
});

it('refuses a reusable item that does not fit the shape', () => {
  expect(() => replyText(names, { items: [reusable({ name: 1 })], total: 1 })).toThrow('expected string');
});
