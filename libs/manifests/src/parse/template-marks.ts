import { errorAt, excerpt, type ManifestError } from '../reading/manifest-error';
import { placeAt, type Piece } from '../split/piece';

/** A template's action that stands where YAML expects a key or a value, and not inside a string or a comment. */
const bareAction = /^[ \t]*(?:- +)?(?:[\w./-]+: +)?(?:\{\{|\{%|<%)/;

/** A parser trips on a template's action at that line or the one after. Without an offset, any line counts. */
export function templateErrorAt(piece: Piece, offset?: number): ManifestError | null {
  const lineEnd = piece.text.indexOf('\n', offset ?? Infinity);
  const lines = piece.text.slice(0, lineEnd < 0 ? undefined : lineEnd).split('\n');
  const first = offset === undefined ? 0 : lines.length - 2;
  const index = lines.findIndex((line, at) => at >= first && bareAction.test(line));
  if (index < 0) return null;
  const place = placeAt(piece, lines.slice(0, index).join('\n').length + Math.sign(index));
  return errorAt(place, 'manifest_template', { text: excerpt(lines[index]?.trim() ?? '') });
}
