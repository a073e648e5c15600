import { parse } from 'graphql';
import { ReplyBudget } from './reply-budget';

const result = { text: 'x'.repeat(900_000), items: Array(20_000).fill({ name: 'a', labels: { a: 'b' } }) };
const aliases = (count, field) => Array.from({ length: count }, (_, n) => `a${n}: ${field}`).join(' ');

function spend(budget, selections, fragment = 'text') {
  const [query, Part] = parse(`{ root { ${selections} } } fragment Part on Any { ${fragment} }`).definitions;
  budget.spend(result, { fieldNodes: query.selectionSet.selections, fragments: { Part } });
}

it.each([
  ['values', `items { ${aliases(10, 'name')} }`],
  ['values behind fragments', 'items { ... { ...Part } }', aliases(10, 'labels')],
  ['a long text', aliases(5, 'text')],
  ['a long alias', `items { ${'a'.repeat(1000)}: name }`],
])('refuses a reply that repeats %s', (_what, ...selections) => {
  expect(() => spend(new ReplyBudget(), ...selections)).toThrow('The reply would hold more than');
});

it('counts only what is selected, over all the root fields of a request', () => {
  const budget = new ReplyBudget();
  for (let field = 0; field < 3; field++) spend(budget, 'text items { name labels }');
  expect(() => spend(budget, 'items { name }')).toThrow('200,000 values');
  expect(() => budget.refuseIfSpent()).toThrow('200,000 values');
});
