import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { eventually } from '@taintdeck/lab';
import { findExcerpt, stepsIn, withIds, type Step } from './page.test-kit';

interface Ending {
  readonly status: number;
  readonly printed: string;
}

export interface Desk {
  readonly directory: string;
  readonly env: Readonly<Record<string, string>>;
  /** Run in place of the commands with these texts. Each gives what its command would print. */
  readonly standIns?: Readonly<Record<string, () => Promise<string>>>;
  /** Does what the page asks of its reader outside the terminal, when a command prints this line. */
  readonly onLine?: (line: string) => Promise<void>;
  /** The address of the server under test, and the one that the page shows. */
  readonly addresses: readonly [string, string];
}

/** Commands arrive on descriptor 3, which leaves standard input free for answers. */
const commandLoop = `shopt -s expand_aliases; set -o pipefail
while IFS= read -r -d '' -u 3 typed; do eval "$typed" 2>&1; printf '\\0%d\\0' $?; done`;
const question = /(?:Type "(.+)" to apply it:|\[y\/N\]) $/;
/** What these print follows a change by a moment, and they can be run again without harm. */
const onlyReads = /^(kubectl get|taintdeck (explain|findings|nodes|history (?!undo)))/;

/** Does what the page says in one shell, and throws at the first command that does not behave as it shows. */
export async function followPage(path: string, desk: Desk): Promise<void> {
  const shell = openShell(desk);
  const ids: Record<string, string> = {};

  async function take({ line, commands, shown }: Step) {
    let all = '';
    for (const command of commands) {
      const standIn = desk.standIns?.[command.text];
      const { status, printed } = standIn
        ? { status: 0, printed: await standIn() }
        : await shell.run(withIds(command.text, ids));
      all += printed.replaceAll(...desk.addresses);
      if (status !== command.status)
        throw new Error(`${path}:${line}: ${command.text}\nexited with ${status}, after:\n${all}`);
    }
    const found = shown === undefined ? {} : findExcerpt(shown, all);
    if (!found) throw new Error(`${path}:${line}: the page shows:\n${shown}\nbut this was printed:\n${all}`);
    return Object.assign(ids, found);
  }

  try {
    for (const step of stepsIn(readFileSync(path, 'utf8'))) {
      const mayRepeat = step.commands.every(({ text }) => onlyReads.test(text));
      await (mayRepeat ? eventually(() => take(step), { intervalMs: 250, timeoutMs: 30_000 }) : take(step));
    }
  } finally {
    shell.close();
  }
}

function openShell({ directory, env, onLine }: Desk) {
  const bash = spawn('bash', ['--norc', '-c', commandLoop], {
    cwd: directory,
    env,
    stdio: ['pipe', 'pipe', 'inherit', 'pipe'],
    detached: true,
  });
  bash.stdout.setEncoding('utf8');
  return {
    run: (text: string) =>
      new Promise<Ending>((resolve, reject) => {
        let printed = '';
        let linesSeen = 0;
        const giveUp = setTimeout(() => reject(new Error(`${text}\nhas not ended:\n${printed}`)), 170_000);
        bash.stdout.removeAllListeners('data').on('data', (chunk) => {
          printed += chunk;
          const asked = question.exec(printed);
          if (asked) {
            const answer = asked[1] ?? 'y';
            bash.stdin.write(`${answer}\n`);
            printed += answer;
          }
          const lines = printed.split('\n').slice(linesSeen, -1);
          linesSeen += lines.length;
          for (const line of lines) onLine?.(line).catch(reject);
          const [output, status, after] = printed.split('\0');
          if (after === undefined) return;
          clearTimeout(giveUp);
          resolve({ status: Number(status), printed: output });
        });
        giveUp.unref();
        bash.stdio[3].write(`${text}\0`);
      }),
    close: () => process.kill(-bash.pid),
  };
}
