import type { ManifestLimits } from '../reading/limits';
import { errorAt, tooLargeAt, type Place } from '../reading/manifest-error';
import { countLines, type DocumentScanner, type Piece } from './piece';

const [lineFeed, space, quote, comma, backslash] = [0x0a, 0x20, 0x22, 0x2c, 0x5c];
const [openBracket, closeBracket, openBrace, closeBrace] = [0x5b, 0x5d, 0x7b, 0x7d];
const itemsKey = /"items"\s*:\s*\[$/;
const lookbehind = 64;

/** Follows only brackets and strings, to find where each item ends. `JSON.parse` judges the rest. */
export class JsonScanner implements DocumentScanner {
  line: number;
  private depth = 0;
  private inString = false;
  private escaped = false;
  /** The depth of the array whose items are being cut out; 0 outside it. */
  private itemDepth = 0;
  private firstItem = true;
  /** The text before the items, once they have begun. */
  private head: string | null = null;
  private text = '';
  private textLine: number;
  private recent = '';

  constructor(
    private readonly start: Place,
    private readonly limits: ManifestLimits,
  ) {
    this.line = this.textLine = start.line;
  }

  *push(chunk: string): Generator<Piece, string | null> {
    let taken = 0;
    const take = (end: number): void => {
      this.text += chunk.slice(taken, end);
      taken = end;
      if (this.text.length <= this.limits.objectBytes) return;
      throw tooLargeAt(this.textPlace(), 'manifest_object_too_large', this.limits.objectBytes);
    };

    for (let at = this.nextSign(chunk, 0); at >= 0; at = this.nextSign(chunk, at + 1)) {
      const sign = chunk.charCodeAt(at);
      if (sign === openBracket || sign === openBrace) {
        if (++this.depth > this.limits.depth) {
          throw errorAt({ ...this.start, line: this.line }, 'manifest_too_deep', {
            limit: this.limits.depth,
          });
        }
        if (sign === openBrace || !this.opensItems(chunk, at)) continue;
        take(at + 1);
        this.head = this.text;
        this.itemDepth = this.depth;
        this.restart();
        if (this.depth === 2) yield this.piece('list-start', this.start, `${this.head}]}`);
      } else if (this.depth === this.itemDepth && sign !== lineFeed) {
        take(at);
        yield* this.endItem(chunk.charAt(at));
        if (sign === comma) taken++;
        else if (--this.depth === 0) return chunk.slice(at + 1);
      } else if (sign === lineFeed) {
        take(at + 1);
        yield* this.end();
      } else if (sign !== comma && --this.depth === 0) {
        take(at + 1);
        yield this.remainder();
        return chunk.slice(at + 1);
      }
    }
    take(chunk.length);
    this.recent = (this.recent + chunk.slice(-lookbehind)).slice(-lookbehind);
    return null;
  }

  /** The unfinished text goes to the parser first, because a missing bracket further up may be the cause. */
  *end(): Generator<Piece, void> {
    yield this.remainder();
    throw errorAt({ ...this.start, line: this.line - 1 }, 'manifest_cut_off');
  }

  /** The next bracket or comma outside a string, or a line feed inside one. */
  private nextSign(chunk: string, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      if (this.inString) {
        if (code === lineFeed) return at;
        if (this.escaped) this.escaped = false;
        else if (code === backslash) this.escaped = true;
        else if (code === quote) this.inString = false;
      } else if (code === space) continue;
      else if (code === quote) this.inString = true;
      else if (code === lineFeed) this.line++;
      else if (code === openBrace || code === closeBrace || code === openBracket || code === closeBracket)
        return at;
      else if (code === comma && this.depth === this.itemDepth) return at;
    }
    return -1;
  }

  private opensItems(chunk: string, at: number): boolean {
    if (this.head !== null || this.depth > 2) return false;
    const before = this.recent + chunk.slice(Math.max(0, at - lookbehind), at + 1);
    return this.depth === 1 || itemsKey.test(before);
  }

  private *endItem(sign: string): Generator<Piece, void> {
    const blank = this.text.trim() === '';
    if (!(blank && this.firstItem && sign === ']')) {
      const misplacedSign = blank || sign === '}' ? sign : '';
      yield this.piece(this.itemRole(), this.textPlace(), this.text + misplacedSign);
    }
    this.firstItem = false;
    if (sign !== ',') this.itemDepth = 0;
    this.restart();
  }

  private remainder(): Piece {
    if (this.head === null) return this.piece('document', this.start, this.text);
    if (this.itemDepth > 0) return this.piece(this.itemRole(), this.textPlace(), this.text);
    const gap = { offset: this.head.length, lines: this.textLine - this.start.line - countLines(this.head) };
    return { ...this.piece('list-end', this.start, this.head + this.text), gap };
  }

  private itemRole(): Piece['role'] {
    return this.itemDepth === 1 ? 'document' : 'item';
  }

  private restart(): void {
    this.text = '';
    this.textLine = this.line;
  }

  private textPlace(): Place {
    return { file: this.start.file, line: this.textLine };
  }

  private piece(role: Piece['role'], { file, line }: Place, text: string): Piece {
    return { file, line, role, format: 'json', text };
  }
}
