import { execFile } from 'node:child_process';
import { chownSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startDaemon, type Daemon } from './daemon';
import { freePort } from './free-port';
import { findPrograms } from './programs';
import { temporaryDirectory } from './temporary-directory';

export interface Postgres {
  readonly port: number;
  /** Holds its settings, which a restart reads again. */
  readonly dataDirectory: string;
  /** The URL of a new empty database. */
  createDatabase(): Promise<string>;
  /** Closes every connection and keeps the data. */
  stop(): Promise<void>;
  start(): Promise<void>;
  restart(): Promise<void>;
  /** Stops it and removes the data. */
  dispose(): Promise<void>;
}

const run = promisify(execFile);

/** Postgres and PgBouncer refuse to run as root. */
export const unprivileged = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : null;

export async function startPostgres(env: NodeJS.ProcessEnv = {}): Promise<Postgres> {
  const programs = await findPrograms('postgres');
  const directory = temporaryDirectory('postgres');
  const data = join(directory, 'data');
  const port = await freePort();
  if (unprivileged) chownSync(directory, unprivileged.uid, unprivileged.gid);
  const asUser = { ...unprivileged, cwd: directory, env: { ...process.env, ...env } };
  const address = ['--host=127.0.0.1', `--port=${port}`, '--username=taintdeck'];

  const initial = ['--username=taintdeck', '--auth=trust', '--encoding=UTF8', '--locale=C', '--no-sync'];
  await run(programs.initdb, [`--pgdata=${data}`, ...initial], asUser);

  let daemon: Daemon | null = null;
  let databases = 0;
  const start = async (): Promise<void> => {
    const settings = [
      'listen_addresses=127.0.0.1',
      'unix_socket_directories=',
      'fsync=off',
      'max_connections=200',
    ];
    const flags = ['-D', data, '-p', String(port), ...settings.flatMap((setting) => ['-c', setting])];
    const logPath = join(directory, 'postgres.log');
    daemon ??= startDaemon(programs.postgres, flags, { ...asUser, logPath, stopSignal: 'INT' });
    await daemon.ready(() => run(programs.pg_isready, [...address, '--dbname=postgres']).then(() => true));
  };
  const stop = async (): Promise<void> => {
    await daemon?.stop();
    daemon = null;
  };

  await start();
  return {
    port,
    dataDirectory: data,
    start,
    stop,
    async createDatabase() {
      const name = `taintdeck_${++databases}`;
      await run(programs.createdb, [...address, name]);
      return `postgresql://taintdeck@127.0.0.1:${port}/${name}`;
    },
    async restart() {
      await stop();
      await start();
    },
    async dispose() {
      await stop();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
