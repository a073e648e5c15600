import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ConfigError } from './config';
import { secretKeyIn } from './secret-key-file';

let directory;

beforeEach(() => (directory = mkdtempSync(join(tmpdir(), 'taintdeck-key-'))));
afterEach(() => rmSync(directory, { recursive: true }));

it('makes a private key once, also after a start that was cut off while writing it', () => {
  writeFileSync(join(directory, 'secret-key.new'), '', { mode: 0o600 });
  const key = secretKeyIn(directory);
  expect(key).toMatch(/^[\da-f]{64}$/);
  expect(secretKeyIn(directory)).toBe(key);
  expect(readdirSync(directory)).toEqual(['secret-key']);
  expect(statSync(join(directory, 'secret-key')).mode & 0o777).toBe(0o600);
});

it.each([
  ['', 'is empty'],
  [' \n', 'is empty'],
  ['0123456789abcdef\n', 'has fewer than 32 characters'],
])('refuses a file that holds %j', (content, fault) => {
  const file = join(directory, 'secret-key');
  writeFileSync(file, content);
  expect(() => secretKeyIn(directory)).toThrow(ConfigError);
  expect(() => secretKeyIn(directory)).toThrow(`${file} ${fault}.`);
});
