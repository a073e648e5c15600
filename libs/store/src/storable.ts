const unstorable = /\0|\p{Surrogate}/u;
const unstorableEscape = /\\\\|\\u0000|\\ud[89a-f][0-9a-f]{2}/g;

/** Postgres refuses NUL and lone surrogates in text and in jsonb. */
export function isStorable(text: string): boolean {
  return !unstorable.test(text);
}

/** JSON that Postgres will take, with U+FFFD for what it would refuse. For data that cannot be turned away. */
export function storableJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes('\\u')) return json;
  return json.replace(unstorableEscape, (escape) => (escape === '\\\\' ? escape : '\ufffd'));
}
