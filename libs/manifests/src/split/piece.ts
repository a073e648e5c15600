import type { Place } from '../reading/manifest-error';

/**
 * A stretch of a file that parses by itself. A long list comes as `list-start` (the fields before its
 * items), an `item` for each member, and `list-end` (all its fields, with the items left out).
 */
export interface Piece extends Place {
  readonly role: 'document' | 'list-start' | 'item' | 'list-end';
  readonly format: 'json' | 'yaml';
  readonly text: string;
  /** Where the items were cut out of `text`, and how many lines they took. */
  readonly gap?: { readonly offset: number; readonly lines: number };
}

/** Cuts one document into pieces as its text arrives. */
export interface DocumentScanner {
  /** The line that it has reached. */
  readonly line: number;
  /** Returns the text after the document, or null while the document goes on. */
  push(text: string): Generator<Piece, string | null>;
  end(): Generator<Piece, void>;
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export function placeAt(piece: Piece, offset: number): Place {
  const cut = piece.gap && offset >= piece.gap.offset ? piece.gap.lines : 0;
  return { file: piece.file, line: piece.line + countLines(piece.text.slice(0, offset)) + cut };
}
