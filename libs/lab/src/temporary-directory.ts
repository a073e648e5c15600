import { spawn } from 'node:child_process';
import { chmodSync, mkdtempSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let root: string | undefined;

/** A new empty directory, removed when this process ends, however it ends. */
export function temporaryDirectory(name = 'test'): string {
  root ??= createRoot();
  return mkdtempSync(join(root, `${name}-`));
}

function createRoot(): string {
  const directory = mkdtempSync(join(tmpdir(), 'taintdeck-'));
  // Postgres runs as another user when the tests run as root, and must pass through.
  chmodSync(directory, 0o711);
  // The pipe closes when this process dies; the pause lets its servers die first.
  const sweeper = spawn('/bin/sh', ['-c', 'read -r _; sleep 2; rm -rf -- "$1"', 'sweeper', directory], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  sweeper.unref();
  (sweeper.stdin as unknown as Pick<Socket, 'unref'>).unref();
  return directory;
}
