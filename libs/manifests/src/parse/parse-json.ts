import { parse } from '@humanwhocodes/momoa';
import { errorAt } from '../reading/manifest-error';
import { placeAt, type Piece } from '../split/piece';

/** `JSON.parse` gives no position for some faults. */
function faultOffset(text: string): number {
  try {
    parse(text);
    return 0;
  } catch (error) {
    const { offset, message } = error as Error & { offset: number };
    return message.startsWith('Unexpected end') ? text.length : offset;
  }
}

export function parseJson(piece: Piece): unknown {
  const { text } = piece;
  try {
    return JSON.parse(text);
  } catch {
    const offset = faultOffset(text);
    if (text.slice(offset).trim() === '') {
      throw errorAt(placeAt(piece, text.trimEnd().length), 'manifest_cut_off');
    }
    const found = JSON.stringify(text.charAt(offset));
    throw errorAt(placeAt(piece, offset), 'manifest_json_syntax', { found });
  }
}
