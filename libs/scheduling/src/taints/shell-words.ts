import { refuse } from '../reason';

/** Splits a pasted command as a POSIX shell would, and refuses what only running a shell could answer. */
export function shellWords(line: string): string[] {
  const text = line
    .replace(/\\\r?\n/g, '')
    .trim()
    .replace(/^\$\s+/, '');
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === quote) {
      quote = undefined;
    } else if (quote !== "'" && (char === '$' || char === '`')) {
      refuse('kubectl_shell_syntax', { found: char });
    } else if (quote) {
      word = (word ?? '') + char;
    } else if (char === '"' || char === "'") {
      quote = char;
      word ??= '';
    } else if (char === '\n') {
      refuse('kubectl_one_command');
    } else if (/\s/.test(char)) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else if (char === '#' && word === undefined && !text.includes('\n', at)) {
      break;
    } else if ('|&;<>'.includes(char)) {
      refuse('kubectl_shell_syntax', { found: char });
    } else {
      word = (word ?? '') + (char === '\\' ? text.charAt(++at) : char);
    }
  }
  if (quote) refuse('kubectl_quote_unclosed');
  return word === undefined ? words : [...words, word];
}

export function shellQuoted(word: string): string {
  return /^\w[\w./:=,-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
