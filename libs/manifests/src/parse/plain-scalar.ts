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
export function plainScalar(text: string): string | number | boolean | null {
  const keyword = text.length <= 5 ? keywords.get(text) : undefined;
  if (keyword !== undefined) return keyword;
  if (!numberStart.test(text)) return text;
  const sign = text.startsWith('-') ? -1 : 1;
  const digits = text.replace(/^[-+]|_/g, '');
  if (octal.test(digits)) return sign * parseInt(digits, 8);
  const number = prefixed.test(digits) || decimal.test(digits) ? sign * Number(digits) : NaN;
  return Number.isFinite(number) ? number : text;
}
