import { excerpt } from '../reading/manifest-error';
import type { Reading } from '../reading/reading';
import { JsonScanner } from './json-scanner';
import type { DocumentScanner, Piece } from './piece';
import { YamlScanner } from './yaml-scanner';

/** Blank lines, comments, directives and markers, and the BOM of a file that was appended to another. */
const filler = /^(?:[ \t]*(?:#[^\n]*)?\n|\uFEFF|%(?:YAML|TAG) [^\n]*\n|(?:---|\.\.\.)(?=\s))/;
/** What kubectl writes to stderr while it goes on: an API server's warning, or a line of its log. */
const remark = /^(?:Warning: |[IWE]\d{4} \d\d:\d\d:\d\d\.\d+ )[^\n]*\n/;
/** A quoted first key tells JSON from YAML's flow style. */
const jsonStart = /^\s*(?:(?:\[\s*)?\{\s*["}]|\[\s*\])/;
const onlyBrackets = /^\s*(?:\[\s*)?(?:\{\s*)?$/;
const lookahead = 4096;

/** Splits any mix of YAML and JSON documents, and holds no more than one object's text. */
export async function* splitDocuments(
  file: string,
  texts: AsyncIterable<string>,
  reading: Reading,
): AsyncGenerator<Piece> {
  const { limits } = reading;
  let scanner: DocumentScanner | null = null;
  let waiting = '';
  let line = 1;

  function nextScanner(): DocumentScanner | null {
    for (let match; (match = filler.exec(waiting) ?? remark.exec(waiting));) {
      const [skipped] = match;
      if (remark.test(skipped))
        reading.note('manifest_kubectl_remark', () => ({ file, line }), { text: excerpt(skipped.trim()) });
      if (skipped.endsWith('\n')) line++;
      waiting = waiting.slice(skipped.length);
    }
    if (jsonStart.test(waiting)) return new JsonScanner({ file, line }, limits);
    const undecided = waiting.length < lookahead && (!waiting.includes('\n') || onlyBrackets.test(waiting));
    return undecided ? null : new YamlScanner({ file, line }, limits);
  }

  for await (const text of texts) {
    waiting += text;
    while ((scanner ??= nextScanner())) {
      const rest: string | null = yield* scanner.push(waiting);
      waiting = rest ?? '';
      if (rest === null) break;
      line = scanner.line;
      scanner = null;
    }
  }
  if (scanner) yield* scanner.end();
  else if (waiting !== '') yield { file, line, role: 'document', format: 'json', text: waiting };
}
