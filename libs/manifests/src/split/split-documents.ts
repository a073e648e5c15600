import { errorAt, excerpt } from '../reading/manifest-error';
import type { Reading } from '../reading/reading';
import { JsonScanner } from './json-scanner';
import { description, failure, logStart, remark } from './kubectl-lines';
import { LogScanner } from './log-scanner';
import type { DocumentScanner, Piece } from './piece';
import { YamlScanner } from './yaml-scanner';

/** Blank lines, comments, directives and markers, and the BOM of a file that was appended to another. */
const filler = /^(?:[ \t]*(?:#[^\n]*)?\n|\uFEFF|%(?:YAML|TAG) [^\n]*\n|(?:---|\.\.\.)(?=\s))/;
/** A quoted first key tells JSON from YAML's flow style. */
const jsonStart = /^\s*(?:(?:\[\s*)?\{\s*["}]|\[\s*\])/;
const onlyBrackets = /^\s*(?:\[\s*)?(?:\{\s*)?$/;
const binary = /^[^\n]*\0/;
const lookahead = 4096;

/** Splits any mix of YAML documents, JSON documents and kubectl's own lines, and holds no more than one object's text. */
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
    const place = { file, line };
    const [failed] = failure.exec(waiting) ?? [];
    if (failed) throw errorAt(place, 'manifest_kubectl_failed', { text: failed.trim().slice(0, 400) });
    if (description.test(waiting)) throw errorAt(place, 'manifest_describe_output');
    if (waiting.startsWith('```')) throw errorAt(place, 'manifest_markdown_fence');
    if (waiting.startsWith('//')) throw errorAt(place, 'manifest_json_syntax', { found: '"/"' });
    if (binary.test(waiting)) throw errorAt(place, 'manifest_not_text');
    const [, log] = logStart.exec(waiting) ?? [];
    if (log) return new LogScanner(place, `==== END ${log}`);
    if (jsonStart.test(waiting)) return new JsonScanner(place, limits);
    const undecided = waiting.length < lookahead && (!waiting.includes('\n') || onlyBrackets.test(waiting));
    return undecided ? null : new YamlScanner(place, limits);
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
