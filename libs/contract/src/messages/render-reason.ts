import type { Reason } from '@taintdeck/scheduling';
import { IntlMessageFormat } from 'intl-messageformat';
import { actorLabel } from './actor-label';
import { english } from './en';
import { leadOf } from './lead';
import { chinese } from './zh';

export type Locale = 'en' | 'zh';
export type ReasonCode = keyof typeof english;

const catalogues: Record<Locale, ReadonlyMap<string, string>> = {
  en: new Map(Object.entries(english)),
  zh: new Map(Object.entries(chinese)),
};
const noAuthor = { named: 'no', role: 'none' };
/** Parameters that a code has gained since a release stored it, with the values that leave their words out. */
const addedParams = new Map<string, Reason['params']>([
  ['grant_lacks_node', { hasNode: 'no', hasScopes: 'no' }],
  ['grant_lacks_key', { hasNode: 'no', hasScopes: 'no' }],
  ['grant_lacks_effect', { hasNode: 'no' }],
  ['notice_taints', noAuthor],
  ['notice_tolerations', noAuthor],
  ['notice_labels', noAuthor],
  ['notice_selectors', noAuthor],
  ['notice_cordoned', noAuthor],
  ['notice_uncordoned', noAuthor],
]);
const compiled = new Map<string, IntlMessageFormat>();

/** A code from another release, or one whose parameters have changed, still reads as something. */
export function renderReason({ code, params }: Reason, locale: Locale = 'en'): string {
  const template = catalogues[locale].get(code);
  if (template === undefined) return plainly(code, params);
  const key = `${locale}:${code}`;
  const format = compiled.get(key) ?? new IntlMessageFormat(template, locale, undefined, { ignoreTag: true });
  compiled.set(key, format);
  // A reason that quotes another names its code, then those that the other quotes, and shares their parameters.
  const [quoted, ...inner] = String(params.causeCode ?? '').split(' ');
  const { causeCode: _chain, ...shared } = params;
  const causeParams = inner.length > 0 ? { ...shared, causeCode: inner.join(' ') } : shared;
  const cause = quoted ? { cause: renderReason({ code: quoted, params: causeParams }, locale) } : {};
  // A notice holds the figures of a plan's lead, since each channel has a language of its own.
  const lead = template.includes('{lead}') ? { lead: leadOfNotice(params, locale) } : {};
  try {
    return String(
      format.format({ ...addedParams.get(code), ...params, ...cause, ...lead, ...tokenIn(params, locale) }),
    );
  } catch {
    return plainly(code, params);
  }
}

/** A notice of an earlier release holds too few figures to call a plan harmless. */
function leadOfNotice(params: Reason['params'], locale: Locale): string {
  const { tone, text, more } = leadOf(params, locale, (clause) => renderReason(clause, locale));
  if (tone === 'good' && !('evictions' in params)) return 'none';
  return [text, more].filter(Boolean).join(locale === 'zh' ? '' : ' ');
}

function tokenIn(params: Reason['params'], locale: Locale): Reason['params'] {
  if (!('tokenOwner' in params)) return {};
  const key = 'author' in params ? 'author' : 'name';
  return {
    [key]: actorLabel({ type: 'token', name: String(params[key]), owner: String(params.tokenOwner) }, locale),
  };
}

function plainly(code: string, params: Reason['params']): string {
  return [code, ...Object.entries(params).map(([name, value]) => `${name}=${value}`)].join(' ');
}
