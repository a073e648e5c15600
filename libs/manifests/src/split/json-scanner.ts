import { Tokenizer, TokenizerError, TokenType, type ParsedTokenInfo } from '@streamparser/json';
import type { ManifestLimits } from '../reading/limits';
import { errorAt, tooLargeAt, type Place } from '../reading/manifest-error';
import { countLines, type DocumentScanner, type Piece } from './piece';

const { LEFT_BRACE, RIGHT_BRACE, LEFT_BRACKET, RIGHT_BRACKET, COMMA, COLON } = TokenType;

/** Stops the tokenizer, because what follows a document need not be JSON. */
const documentEnd = new Error('The document has ended');

/** Cuts a list at the commas between its items. Their text is kept, so that a fault can be given its line. */
export class JsonScanner implements DocumentScanner {
  line: number;
  private readonly tokenizer = new Tokenizer();
  private readonly pieces: Piece[] = [];
  /** What is in no piece yet. It begins at `line`, and at `offset` of the document's bytes. */
  private pending = Buffer.alloc(0);
  private offset = 0;
  private depth = 0;
  private key: unknown;
  /** The depth of the array whose items are being cut out; 0 outside it. */
  private itemDepth = 0;
  private hasItems = false;
  /** The text before the items, once they have begun. */
  private head: string | null = null;

  constructor(
    private readonly start: Place,
    private readonly limits: ManifestLimits,
  ) {
    this.line = start.line;
    this.tokenizer.onToken = (token) => this.follow(token);
  }

  *push(chunk: string): Generator<Piece, string | null> {
    const bytes = Buffer.from(chunk);
    this.pending = Buffer.concat([this.pending, bytes]);
    try {
      this.tokenizer.write(bytes);
    } catch (error) {
      yield* this.pieces;
      if (error === documentEnd) return this.pending.toString();
      if (error instanceof TokenizerError) yield* this.end();
      throw error;
    }
    yield* this.pieces.splice(0);
    this.checkSize(this.pending.length);
    return null;
  }

  /** The unfinished text goes to the parser first, because a missing bracket further up may be the cause. */
  *end(): Generator<Piece, void> {
    yield this.cut(this.offset + this.pending.length);
    throw errorAt(this.placeAfter(-1), 'manifest_cut_off');
  }

  private follow({ token, value, offset }: ParsedTokenInfo): void {
    const closes = token === RIGHT_BRACE || token === RIGHT_BRACKET;
    if (token === LEFT_BRACE || token === LEFT_BRACKET) {
      if (++this.depth > this.limits.depth) {
        const lines = countLines(this.pending.toString('utf8', 0, offset - this.offset));
        throw errorAt(this.placeAfter(lines), 'manifest_too_deep', { limit: this.limits.depth });
      }
      const holdsItems = this.depth === 1 || (this.depth === 2 && this.key === 'items');
      if (token === LEFT_BRACKET && holdsItems && this.head === null) this.beginItems(offset);
    }
    if (this.depth === this.itemDepth && (closes || token === COMMA)) this.endItem(offset, token);
    if (closes && --this.depth === 0) {
      this.pieces.push(this.cut(offset + 1));
      throw documentEnd;
    }
    if (token !== COLON) this.key = value;
  }

  private beginItems(offset: number): void {
    const start = this.cut(offset + 1);
    this.head = start.text;
    this.itemDepth = this.depth;
    if (this.depth === 2) this.pieces.push({ ...start, role: 'list-start', text: `${this.head}]}` });
  }

  private endItem(offset: number, sign: TokenType): void {
    const item = this.cut(offset);
    const blank = item.text.trim() === '';
    // A sign that is out of place stays with the item, for the parser to name.
    const text = blank || sign === RIGHT_BRACE ? item.text + this.pending.toString('utf8', 0, 1) : item.text;
    if (!blank || this.hasItems || sign !== RIGHT_BRACKET) this.pieces.push({ ...item, text });
    this.hasItems = true;
    if (sign === COMMA) this.cut(offset + 1);
    else this.itemDepth = 0;
  }

  /** The pending text up to that offset, as an item or as what is left of the document. */
  private cut(end: number): Piece {
    const length = end - this.offset;
    this.checkSize(length);
    const { head, line, start } = this;
    const text = this.pending.toString('utf8', 0, length);
    this.pending = this.pending.subarray(length);
    this.offset = end;
    this.line += countLines(text);
    if (head === null || this.itemDepth > 0)
      return { ...start, line, format: 'json', role: this.itemDepth === 2 ? 'item' : 'document', text };
    const gap = { offset: head.length, lines: line - start.line - countLines(head) };
    return { ...start, format: 'json', role: 'list-end', text: head + text, gap };
  }

  private checkSize(bytes: number): void {
    const { objectBytes } = this.limits;
    if (bytes > objectBytes) throw tooLargeAt(this.placeAfter(0), 'manifest_object_too_large', objectBytes);
  }

  private placeAfter(lines: number): Place {
    return { file: this.start.file, line: this.line + lines };
  }
}
