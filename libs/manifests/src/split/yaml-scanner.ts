import type { ManifestLimits } from '../reading/limits';
import { tooLargeAt, type Place } from '../reading/manifest-error';
import { isKubectlsOwn } from './kubectl-lines';
import { countLines, type DocumentScanner, type Piece } from './piece';

const marker = /^(?:\uFEFF|(?:---|\.\.\.)\s)/;
const itemsKey = /^items:[ \t]*(?:#[^\n]*)?\n/;
const dash = /^-\s/;

/** Reads line by line. Indentation alone shows where a block list's items begin. */
export class YamlScanner implements DocumentScanner {
  line: number;
  private unfinishedLine = '';
  private part: 'head' | 'items' | 'tail' = 'head';
  private head = '';
  private tail = '';
  private item = '';
  private itemLine = 0;
  private itemIndent = -1;
  private tailLine = 0;
  private isList = false;
  private hasApiVersion = false;
  /** The document and its finished items, until it outgrows `wholeListBytes`. */
  private whole: { text: string; items: Piece[] } | null = { text: '', items: [] };

  constructor(
    private readonly start: Place,
    private readonly limits: ManifestLimits,
  ) {
    this.line = start.line;
  }

  *push(chunk: string): Generator<Piece, string | null> {
    let from = 0;
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', from)) {
      const text = this.unfinishedLine + chunk.slice(from, end + 1);
      this.unfinishedLine = '';
      from = end + 1;
      if (!text.startsWith(' ') && this.beginsAnother(text)) {
        yield* this.end();
        return text + chunk.slice(from);
      }
      const finished = this.add(text);
      if (finished) yield* this.release(finished);
      this.line++;
    }
    this.unfinishedLine += chunk.slice(from);
    this.checkSize();
    return null;
  }

  *end(): Generator<Piece, void> {
    this.checkSize();
    if (this.item !== '') yield* this.release(this.takeItem());
    if (this.whole) {
      yield this.piece('document', this.start.line, this.whole.text);
      return;
    }
    const gap = { offset: this.head.length, lines: this.tailLine - this.start.line - countLines(this.head) };
    yield { ...this.piece('list-end', this.start.line, this.head + this.tail), ...(this.tail && { gap }) };
  }

  /** `kubectl get … -o yaml >> file` puts no marker between its lists. */
  private beginsAnother(text: string): boolean {
    this.isList ||= text.startsWith('items:');
    if (!text.startsWith('apiVersion:'))
      return marker.test(text) || (this.hasApiVersion && isKubectlsOwn(text));
    if (this.hasApiVersion && this.isList) return true;
    this.hasApiVersion = true;
    return false;
  }

  /** Returns the item that this line closes, if any. */
  private add(text: string): Piece | null {
    if (this.whole) this.whole.text += text;
    if (this.part === 'items') return this.addAmongItems(text);
    if (this.part === 'tail') this.tail += text;
    else {
      this.head += text;
      if (itemsKey.test(text)) this.part = 'items';
    }
    return null;
  }

  private addAmongItems(text: string): Piece | null {
    let indent = 0;
    while (text.charCodeAt(indent) === 0x20) indent++;
    const inItem = this.itemIndent >= 0;
    if ((inItem && indent > this.itemIndent) || /^\s*(?:#|$)/.test(text)) {
      if (inItem) this.item += text;
      else this.head += text;
      return null;
    }
    const finished = inItem ? this.takeItem() : null;
    if (dash.test(text.slice(indent)) && (!inItem || indent === this.itemIndent)) {
      this.itemIndent = indent;
      this.itemLine = this.line;
      this.item = text.replace('-', ' ');
    } else {
      this.part = 'tail';
      this.tailLine = this.line;
      this.tail = text;
    }
    return finished;
  }

  private takeItem(): Piece {
    this.checkSize();
    const piece = this.piece('item', this.itemLine, this.item);
    this.item = '';
    return piece;
  }

  private *release(item: Piece): Generator<Piece, void> {
    if (!this.whole) {
      yield item;
      return;
    }
    const { text, items } = this.whole;
    items.push(item);
    if (text.length <= this.limits.wholeListBytes) return;
    this.whole = null;
    yield this.piece('list-start', this.start.line, this.head);
    yield* items;
  }

  private checkSize(): void {
    const { objectBytes } = this.limits;
    const size = this.head.length + this.tail.length + this.item.length + this.unfinishedLine.length;
    if (size <= objectBytes) return;
    const line = this.item === '' ? this.start.line : this.itemLine;
    throw tooLargeAt({ file: this.start.file, line }, 'manifest_object_too_large', objectBytes);
  }

  private piece(role: Piece['role'], line: number, text: string): Piece {
    return { file: this.start.file, line, role, format: 'yaml', text };
  }
}
