import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';

export function describeMachine(): string {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${cpus().length} × ${cpus()[0]?.model ?? 'CPU'}, ${memory}, Node ${process.version}`;
}

/** Starts to count the share of the cores' time that a virtual machine's host gives to others. Linux only. */
export function countStolenTime(): () => number {
  const read = (): number[] =>
    existsSync('/proc/stat') ? readFileSync('/proc/stat', 'utf8').split(/\s+/, 9).slice(1).map(Number) : [];
  const before = read();
  return () => {
    const spent = read().map((ticks, at) => ticks - (before[at] ?? 0));
    return ((spent[7] ?? NaN) / spent.reduce((sum, ticks) => sum + ticks, 0)) * 100;
  };
}

/** Keeps these processes and their children to half of the cores, and returns how to free them. Linux only. */
export function confine(parents: readonly number[]): () => void {
  if (process.platform !== 'linux') return () => undefined;
  const children = parents.flatMap((id) =>
    readFileSync(`/proc/${id}/task/${id}/children`, 'utf8').split(' ').filter(Boolean),
  );
  const all = /Cpus_allowed_list:\s+(\S+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
  const first = parseInt(all);
  const allow = (cores: string): void => {
    for (const id of [...parents, ...children]) execFileSync('taskset', ['-acp', cores, String(id)]);
  };
  allow(`${first}-${first + Math.ceil(availableParallelism() / 2) - 1}`);
  return () => allow(all);
}
