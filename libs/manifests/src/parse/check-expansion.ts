import { errorAt, ManifestError, reasonAt, tooLargeAt } from '../reading/manifest-error';
import type { Reading } from '../reading/reading';
import type { Piece } from '../split/piece';
import { templateErrorAt } from './template-marks';

/** An alias is parsed as one more reference to its anchor, but whatever walks the value sees it in full. */
export function checkExpansion(document: unknown, piece: Piece, reading: Reading): void {
  const { depth: mostDepth, objectBytes, aliasedValues } = reading.limits;
  const seen = new Set<object>();
  let aliased = 0;
  let added = -piece.text.length;

  function walk(value: unknown, depth: number, inAlias: boolean): void {
    if (typeof value === 'string') added += value.length;
    if (added > objectBytes) throw tooLargeAt(piece, 'manifest_object_too_large', objectBytes);
    if (inAlias && ++aliased > aliasedValues)
      throw new ManifestError(reasonAt(piece, 'manifest_too_many_aliases', { limit: aliasedValues }), true);
    if (typeof value !== 'object' || value === null) return;
    if (depth > mostDepth) throw errorAt(piece, 'manifest_too_deep', { limit: mostDepth });
    const again = seen.has(value);
    seen.add(value);
    for (const [key, member] of Object.entries(value)) {
      // `{{ .Values.x }}` is valid YAML: a mapping whose key is a mapping.
      if (key === '[object Object]') throw templateErrorAt(piece) ?? errorAt(piece, 'manifest_complex_key');
      if (again) added += key.length;
      walk(member, depth + 1, again);
    }
  }

  walk(document, 1, false);
  reading.spend(piece.file, Math.max(0, added) + 2 * aliased);
}
