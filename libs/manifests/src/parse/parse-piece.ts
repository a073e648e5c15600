import type { Reading } from '../reading/reading';
import type { Piece } from '../split/piece';
import { parseBlockYaml } from './parse-block-yaml';
import { parseJson } from './parse-json';
import { parseYaml } from './parse-yaml';

export async function parsePiece(piece: Piece, reading: Reading): Promise<unknown> {
  await reading.pacer.pause();
  if (piece.format === 'json') return parseJson(piece);
  return parseBlockYaml(piece.text, reading.limits.depth) ?? parseYaml(piece, reading);
}
