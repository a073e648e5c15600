import { FAILSAFE_SCHEMA, Type } from 'js-yaml';

const spellings = (words: string, value: boolean | null): [string, boolean | null][] =>
  words.split(' ').flatMap((word) => {
    const capitalised = word.charAt(0).toUpperCase() + word.slice(1);
    return [word, capitalised, word.toUpperCase()].map((spelling): [string, boolean | null] => [
      spelling,
      value,
    ]);
  });

const keywords = new Map<string, boolean | number | null>([
  ...spellings('true yes y on', true),
  ...spellings('false no n off', false),
  ...spellings('null ~', null),
  ['', null],
]);

const numberStart = /^[-+.\d]/;
const prefixed = /^(?:0x[\da-f]+|0o[0-7]+|0b[01]+)$/i;
const octal = /^0[0-7]+$/;
const decimal = /^(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

/** An unquoted scalar as Kubernetes reads it: YAML 1.1, except that dates and `1:30` stay strings. */
function plainScalar(text: string): string | number | boolean | null {
  const keyword = text.length <= 5 ? keywords.get(text) : undefined;
  if (keyword !== undefined) return keyword;
  if (!numberStart.test(text)) return text;
  const sign = text.startsWith('-') ? -1 : 1;
  const digits = text.replace(/^[-+]|_/g, '');
  if (octal.test(digits)) return sign * parseInt(digits, 8);
  const number = prefixed.test(digits) || decimal.test(digits) ? sign * Number(digits) : NaN;
  return Number.isFinite(number) ? number : text;
}

const taggedAsPlain = /:(?:int|float|bool|null)$/;
const anyTag = (kind: 'sequence' | 'mapping'): Type => new Type('', { kind, multi: true });

/** A tag that Kubernetes does not know is passed over. */
export const kubernetesSchema = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' }),
    new Type('plain', { kind: 'scalar', construct: plainScalar }),
  ],
  explicit: [
    new Type('', {
      kind: 'scalar',
      multi: true,
      construct: (text: string | null, tag = '') =>
        taggedAsPlain.test(tag) ? plainScalar(text ?? '') : text,
    }),
    anyTag('sequence'),
    anyTag('mapping'),
  ],
});
