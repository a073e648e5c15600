import { readdirSync } from 'node:fs';
import { IntlMessageFormat } from 'intl-messageformat';
import { english } from './en';
import { renderReason } from './render-reason';
import { strayTerms } from './terms.test-kit';
import { chinese } from './zh';

function parametersOf(message) {
  const named = (parts) =>
    parts.flatMap(({ type, value, options = {} }) => [
      ...(type === 0 || value === undefined ? [] : [value]),
      ...Object.values(options).flatMap((option) => named(option.value)),
    ]);
  return [
    ...new Set(named(new IntlMessageFormat(message, 'en', undefined, { ignoreTag: true }).getAst())),
  ].sort();
}

describe('the message catalogue', () => {
  it('has every code in Chinese, with the same parameters', () => {
    const outline = (catalogue) =>
      Object.fromEntries(Object.entries(catalogue).map(([code, message]) => [code, parametersOf(message)]));
    expect(outline(chinese)).toEqual(outline(english));
  });

  it('uses one Chinese word for one thing', () => {
    expect(strayTerms(english, chinese)).toEqual([]);
    expect(strayTerms({ a: 'Pending', b: 'Drain' }, { a: '等待', b: '排空' })).toHaveLength(2);
  });

  it('includes every area, and gives no code to two of them', async () => {
    const files = readdirSync(new URL('en', import.meta.url)).filter((file) => file !== 'index.ts');
    const areas = await Promise.all(files.map((file) => import(`./en/${file}`)));
    const codes = areas.flatMap((area) => Object.values(area).flatMap(Object.keys));
    expect(codes.sort()).toEqual(Object.keys(english).sort());
  });

  it("leaves users' text as it is", () => {
    const name = "<b>{x}</b> '{y}'";
    expect(renderReason({ code: 'cluster_not_found', params: { name } })).toBe(
      `There is no cluster named ${name}.`,
    );
  });

  it('still says something for a code or parameters that it does not know', () => {
    expect(renderReason({ code: 'constructor', params: { a: 1 } })).toBe('constructor a=1');
    expect(renderReason({ code: 'cluster_not_found', params: {} })).toBe('cluster_not_found');
  });
});
