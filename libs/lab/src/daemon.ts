import { spawn, type SpawnOptions } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { basename } from 'node:path';
import { eventually } from './eventually';

export interface Daemon {
  /** The process group that holds the program. */
  readonly group: number;
  /** Waits for the check to hold. Fails at once, with the end of the log, if the program exits. */
  ready(check: () => Promise<boolean>): Promise<void>;
  stop(): Promise<void>;
}

interface DaemonOptions extends Pick<SpawnOptions, 'uid' | 'gid' | 'cwd' | 'env'> {
  readonly logPath: string;
  readonly stopSignal?: 'KILL' | 'INT';
}

/** Signals the program when standard input closes, which the kernel does even after a kill -9 of the tests. */
const supervisor = `
  signal=$1; shift
  exec 3<&0
  "$@" 3<&- & program=$!
  { read -r _ <&3; kill -s "$signal" "$program"; } & watchdog=$!
  wait "$program"; status=$?
  kill "$watchdog" 2>/dev/null
  exit "$status"`;

export function startDaemon(program: string, args: readonly string[], options: DaemonOptions): Daemon {
  const { logPath, stopSignal = 'KILL', ...spawnOptions } = options;
  const log = openSync(logPath, 'a');
  const child = spawn('/bin/sh', ['-c', supervisor, 'supervisor', stopSignal, program, ...args], {
    ...spawnOptions,
    stdio: ['pipe', log, log],
    detached: true,
  });
  closeSync(log);
  child.unref();
  (child.stdin as unknown as Pick<Socket, 'unref'>).unref();

  let running = true;
  const exited = new Promise<void>((resolve) => {
    const end = (): void => {
      running = false;
      resolve();
    };
    child.once('exit', end).once('error', end);
  });

  return {
    group: child.pid ?? 0,
    async ready(check) {
      const isReady = (): Promise<boolean> => check().catch(() => false);
      const settled = async (): Promise<boolean> => !running || (await isReady());
      const inTime = await eventually(settled, { timeoutMs: 170_000, intervalMs: 100 }).catch(() => false);
      if (inTime && running) return;
      const tail = readFileSync(logPath, 'utf8').split('\n').slice(-12).join('\n');
      throw new Error(`${basename(program)} ${running ? 'did not become ready' : 'exited'}:\n${tail}`);
    },
    async stop() {
      child.ref();
      child.stdin?.destroy();
      await exited;
    },
  };
}
