import { errorAt } from '../reading/manifest-error';
import { placeAt, type Piece } from '../split/piece';

function couldGoOn(prefix: string): boolean {
  try {
    JSON.parse(prefix);
    return true;
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = /JSON at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(message)?.[1];
    return position ? Number(position) >= prefix.length : message.startsWith('Unexpected end');
  }
}

/** V8 gives no position for some faults, so look for the longest prefix that could still become JSON. */
function faultOffset(text: string): number {
  let [good, bad] = [0, text.length + 1];
  while (bad - good > 1) {
    const middle = (good + bad) >>> 1;
    if (couldGoOn(text.slice(0, middle))) good = middle;
    else bad = middle;
  }
  return good;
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
