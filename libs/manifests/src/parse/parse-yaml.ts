import { load, YAMLException } from 'js-yaml';
import { errorAt, excerpt, type ManifestError } from '../reading/manifest-error';
import type { Reading } from '../reading/reading';
import { placeAt, type Piece } from '../split/piece';
import { checkExpansion } from './check-expansion';
import { kubernetesSchema } from './kubernetes-schema';
import { repeatedKeys } from './locate';
import { strayError } from './stray-error';
import { templateErrorAt } from './template-marks';

const objectKeys = ['apiVersion', 'kind', 'metadata', 'items'];

function syntaxError(piece: Piece, { reason, mark }: YAMLException, { limits }: Reading): ManifestError {
  const { text } = piece;
  // The library reports an unclosed quote where it gave up, not where the quote opens.
  const quote = /within a (single|double) quoted/.exec(reason)?.[1];
  const stopped = Math.min((mark as typeof mark | undefined)?.position ?? 0, text.trimEnd().length);
  const offset = quote ? text.lastIndexOf(quote === 'single' ? "'" : '"', stopped) : stopped;
  const place = placeAt(piece, offset);
  const alias = /^unidentified alias "(.*)"/.exec(reason)?.[1];
  if (alias !== undefined) {
    const code = piece.role === 'document' ? 'manifest_unknown_alias' : 'manifest_alias_across_items';
    return errorAt(place, code, { alias: excerpt(alias) });
  }
  if (reason.startsWith('nesting exceeded'))
    return errorAt(place, 'manifest_too_deep', { limit: limits.depth });
  if (reason.startsWith('null byte')) return errorAt(place, 'manifest_not_text');
  if (reason.startsWith('tab characters')) return errorAt(place, 'manifest_tab_indent');
  const lines = text.split('\n');
  const index = text.slice(0, offset).split('\n').length - 1;
  for (const back of [1, 0]) {
    const stray = strayError({ file: piece.file, line: place.line - back }, lines[index - back] ?? '');
    if (stray) return stray;
  }
  return (
    templateErrorAt(piece, offset) ?? errorAt(place, 'manifest_yaml_syntax', { detail: excerpt(reason) })
  );
}

/** kubectl takes the later value, and charts rely on that; but a second `kind` is a second object. */
function noteRepeatedKeys(piece: Piece, reading: Reading): void {
  for (const { key, offset, atTop } of repeatedKeys(piece)) {
    if (atTop && objectKeys.includes(key))
      throw errorAt(placeAt(piece, offset), 'manifest_missing_separator', { key });
    reading.note('manifest_repeated_key', () => placeAt(piece, offset), { key: excerpt(key) });
  }
}

function valueOf(piece: Piece, reading: Reading): unknown {
  const options = { schema: kubernetesSchema, maxDepth: reading.limits.depth + 2 };
  try {
    return load(piece.text, options);
  } catch (error) {
    if ((error as YAMLException).reason !== 'duplicated mapping key') throw error;
    const laterWins = load(piece.text, { ...options, json: true });
    noteRepeatedKeys(piece, reading);
    return laterWins;
  }
}

/**
 * js-yaml 4 lets brackets and quotes run on at any indentation, as Kubernetes does. Its version 5 and the
 * `yaml` library refuse that, and `yaml` takes eight times as long over a dump.
 */
export function parseYaml(piece: Piece, reading: Reading): unknown {
  try {
    const value = valueOf(piece, reading);
    checkExpansion(value, piece, reading);
    return value;
  } catch (error) {
    throw error instanceof YAMLException ? syntaxError(piece, error, reading) : error;
  }
}
