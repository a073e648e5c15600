import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Piece } from './piece';

const batchCharacters = 512 * 1024;

/** Keeps, compressed, the items of a typed list whose `kind` only comes after them. */
export class ItemShelf {
  private batches: Buffer[] = [];
  private open: Piece[] = [];
  private openCharacters = 0;

  put(item: Piece): void {
    this.open.push(item);
    this.openCharacters += item.text.length + 100;
    if (this.openCharacters < batchCharacters) return;
    this.batches.push(deflateRawSync(JSON.stringify(this.open), { level: 1 }));
    this.open = [];
    this.openCharacters = 0;
  }

  *takeAll(): Generator<Piece> {
    const { batches, open } = this;
    this.batches = [];
    this.open = [];
    this.openCharacters = 0;
    for (const batch of batches) yield* JSON.parse(inflateRawSync(batch).toString()) as Piece[];
    yield* open;
  }
}
