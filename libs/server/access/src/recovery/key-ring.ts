import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SecretBox, secretKeyIn, type Config } from '@taintdeck/platform';

/** Seals with the present key and opens with earlier ones too, so that a rotation can stop at any point. */
export class KeyRing extends SecretBox {
  private readonly earlier: readonly SecretBox[];

  constructor({ secretKey, previousSecretKey, flags: { dataDirectory } }: Config) {
    super(secretKey ?? secretKeyIn(dataDirectory));
    const file = previousKeyFile(dataDirectory);
    this.earlier = [
      previousSecretKey,
      existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined,
    ].flatMap((key) => (key === undefined ? [] : [new SecretBox(key)]));
  }

  get hasEarlierKey(): boolean {
    return this.earlier.length > 0;
  }

  isCurrent(sealed: string, owner: string): boolean {
    return super.open(sealed, owner) !== null;
  }

  override open(sealed: string, owner: string): string | null {
    return this.earlier.reduce((opened, box) => opened ?? box.open(sealed, owner), super.open(sealed, owner));
  }
}

export function previousKeyFile(dataDirectory: string): string {
  return join(dataDirectory, 'secret-key.previous');
}
