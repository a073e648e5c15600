import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ConfigError, shortestSecret } from './config';

/** Call it while holding the data directory, so that two first starts cannot both write one. */
export function secretKeyIn(dataDirectory: string): string {
  const file = join(dataDirectory, 'secret-key');
  if (!existsSync(file)) {
    // Whole or absent after a power cut, and on the disk before anything is encrypted with it.
    writeFileSync(`${file}.new`, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
    const directory = openSync(dataDirectory, 'r');
    fsyncSync(directory);
    closeSync(directory);
  }
  const key = readFileSync(file, 'utf8').trim();
  if (key.length >= shortestSecret) return key;
  throw new ConfigError(
    `${file} ${key === '' ? 'is empty' : `has fewer than ${shortestSecret} characters`}. ` +
      'Restore it from your backup. If you have none, run `taintdeck admin rotate-key` to make a new key.',
  );
}
