import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StoreError } from '../faults/store-error';
import type { EmbeddedReport } from './embedded-process';

export interface EmbeddedDatabase {
  readonly socketDirectory: string;
  /** Settles only if the process ends without having been stopped. */
  readonly crashed: Promise<void>;
  stop(): Promise<void>;
}

/** PGlite runs in its own process, because a long query would otherwise block the server's event loop. */
export async function startEmbedded(program: string, dataDirectory: string): Promise<EmbeddedDatabase> {
  await mkdir(dataDirectory, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new StoreError(
      `The data directory ${dataDirectory} cannot be created: ${(error as Error).message}`,
    );
  });
  const socketDirectory = await mkdtemp(join(tmpdir(), 'taintdeck-'));
  const child = fork(program, [socketDirectory], {
    cwd: dataDirectory,
    // V8's optimising compiler would take 40 MiB and half of the start's CPU time, and speed up no query.
    execArgv: ['--liftoff-only'],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  let stopping = false;
  const stop = async (): Promise<void> => {
    stopping = true;
    if (child.connected) child.disconnect();
    await exited;
  };
  const report = await Promise.race([
    once(child, 'message').then(([message]) => message as EmbeddedReport),
    exited.then((): EmbeddedReport => ({ state: 'failed', cause: 'its process ended' })),
  ]);
  if (report.state !== 'ready') {
    await stop();
    // The process that made the database would keep some 500 MiB that only this needed.
    if (report.state === 'created') return startEmbedded(program, dataDirectory);
    throw new StoreError(
      report.state === 'locked'
        ? `Another Taintdeck process is already using the data directory ${dataDirectory}. Stop it, or choose another --data-dir.`
        : `The embedded database in ${dataDirectory} did not start: ${report.cause}`,
    );
  }
  const crashed = new Promise<void>((resolve) => {
    child.once('exit', () => {
      if (!stopping) resolve();
    });
  });
  return { socketDirectory, crashed, stop };
}
