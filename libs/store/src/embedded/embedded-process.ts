import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import pRetry from 'p-retry';
import { lockWorkingDirectory } from './directory-lock';
import { createPglite, openPglite } from './open-pglite';

// The entry point of the embedded database's own process. It runs in the data directory.

export type EmbeddedReport =
  { state: 'ready' } | { state: 'created' } | { state: 'locked' } | { state: 'failed'; cause: string };

const [socketDirectory = ''] = process.argv.slice(2);
let database: PGlite | undefined;

// Ctrl-C reaches the whole process group, and the parent still has records to write.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => undefined);

process.on('disconnect', () => {
  rmSync(socketDirectory, { recursive: true, force: true });
  void Promise.race([database?.close(), sleep(3000)]).finally(() => process.exit(0));
});

/** The process of a server that was just killed needs a moment to close the files. */
function lockPatiently(): Promise<boolean> {
  const held = new Error('The data directory is in use');
  return pRetry(async () => (await lockWorkingDirectory()) || Promise.reject(held), {
    retries: 15,
    minTimeout: 175,
    factor: 1,
    randomize: true,
    shouldRetry: ({ error }) => error === held,
  }).catch((error: unknown) => {
    if (error === held) return false;
    throw error;
  });
}

async function start(): Promise<EmbeddedReport> {
  if (!(await lockPatiently())) return { state: 'locked' };
  if (!existsSync('postgres')) {
    await createPglite('postgres');
    return { state: 'created' };
  }
  database = await openPglite('postgres');
  const path = join(socketDirectory, '.s.PGSQL.5432');
  // One is in use; the rest let the pool replace it before the old one has been seen to close.
  await new PGLiteSocketServer({ db: database, path, maxConnections: 4 }).start();
  return { state: 'ready' };
}

const report = await start().catch((error: unknown): EmbeddedReport => ({
  state: 'failed',
  cause: error instanceof Error ? error.message : 'unknown',
}));
if (process.connected) process.send?.(report);
