import { Composer, Lexer, Parser, type CST, type YAMLError } from 'yaml';
import { errorAt, excerpt, type ManifestError } from '../reading/manifest-error';
import type { Reading } from '../reading/reading';
import { placeAt, type Piece } from '../split/piece';
import { templateErrorAt } from './template-marks';
import { YamlValue } from './yaml-value';

const tokensPerTurn = 2000;
const reindentLines = 60;
const reindentCharacters = 64 * 1024;

async function tokensOf(piece: Piece, { limits, pacer }: Reading): Promise<CST.Token[]> {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of new Lexer().lex(piece.text)) {
    tokens.push(...parser.next(lexeme));
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > limits.depth + 2) {
      throw errorAt(placeAt(piece, parser.offset), 'manifest_too_deep', { limit: limits.depth });
    }
    if (++count % tokensPerTurn === 0) await pacer.pause();
  }
  return [...tokens, ...parser.end()];
}

function syntaxError(piece: Piece, { pos: [at], code, message }: YAMLError): ManifestError {
  const { text } = piece;
  // The library reports an unclosed quote where it gave up, not where the quote opens.
  const quote = /^Missing closing (.)quote/.exec(message)?.[1];
  const offset = quote ? text.lastIndexOf(quote, at - 1) : at;
  const place = placeAt(piece, Math.min(offset, text.trimEnd().length));
  const line = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1)[0] ?? '';
  if (code === 'TAB_AS_INDENT') return errorAt(place, 'manifest_tab_indent');
  if (/[^\S \t]/.test(line)) return errorAt(place, 'manifest_odd_space');
  if (line.startsWith('Error from server'))
    return errorAt(place, 'manifest_kubectl_failed', { text: excerpt(line) });
  if (/^(?:```|\/\/)/.test(line)) return errorAt(place, 'manifest_not_an_object', { text: excerpt(line) });
  return (
    templateErrorAt(piece, offset) ?? errorAt(place, 'manifest_yaml_syntax', { detail: excerpt(message) })
  );
}

/**
 * Kubernetes lets brackets and quotes run on at any indentation, which the library does not.
 * Leading spaces mean nothing there, so the line that it stopped at is pushed to the right.
 */
function reindented(piece: Piece, { pos: [offset], message }: YAMLError): Piece | null {
  const { text } = piece;
  if (text.length > reindentCharacters || !/sufficiently indented|^Missing closing/.test(message))
    return null;
  const ahead = text.slice(offset).search(/\S/);
  if (ahead < 0) return null;
  const lineStart = text.lastIndexOf('\n', offset + ahead) + 1;
  return { ...piece, text: `${text.slice(0, lineStart)}${' '.repeat(40)}${text.slice(lineStart)}` };
}

/** Any YAML, through the library's syntax tree. */
export async function parseYaml(original: Piece, reading: Reading): Promise<unknown> {
  let firstFault: YAMLError | undefined;
  for (let piece = original, tries = 0; ; tries++) {
    const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, resolveKnownTags: false });
    const [document, another] = composer.compose(await tokensOf(piece, reading), true, piece.text.length);
    const fault = document?.errors.find(({ message }) => !message.startsWith('Comments must be separated'));
    if (!fault) {
      if (another)
        throw errorAt(placeAt(piece, another.range[0]), 'manifest_missing_separator', { key: '---' });
      return new YamlValue(piece, reading).of(document?.contents, 1);
    }
    firstFault ??= fault;
    const next = tries < reindentLines ? reindented(piece, fault) : null;
    if (!next) throw syntaxError(original, firstFault);
    // Every try counts as input, or many small documents could keep a server busy.
    reading.spend(piece.file, next.text.length);
    piece = next;
  }
}
