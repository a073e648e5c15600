import { Option, type Command } from 'commander';
import { outputOption } from '../client/output';
import { instantAfter, parseStart, secondsIn } from '../input/parse-time';
import { yesOption } from './carry-out';
import type { SubmitOptions } from './submit';

export interface TimeOptions {
  readonly startAt?: string;
  readonly for?: number;
}

export interface EditOptions extends SubmitOptions, TimeOptions {
  readonly reason?: string;
}

export const followingHelp = `It returns when the plan has finished, has paused (status 3) or is scheduled.
Ctrl-C stops only the watching; \`taintdeck plans cancel ID\` stops the plan.`;

export const startAtOption = (): Option =>
  new Option(
    '--start-at <time>',
    'start at an instant such as 2027-01-09T02:00:00Z, or after a delay such as 2h',
  ).argParser(parseStart);

export function addTimeOptions(command: Command): void {
  command
    .addOption(startAtOption())
    .option('--for <time>', 'undo it this long after its start, such as 2h', secondsIn);
}

/** What every command that edits nodes takes. */
export function addEditOptions(command: Command): void {
  command
    .option('--dry-run', 'print the preview, and store nothing')
    .option('--reason <text>', 'why, for history (default: this command)')
    .addOption(yesOption())
    .addOption(outputOption());
  addTimeOptions(command);
  addSpellings(command, 'dryRun', {
    '--dry-run=client': true,
    '--dry-run=server': true,
    '--dry-run=none': false,
  });
}

/** kubectl's switches can carry a value, which commander's cannot without also taking the next word. */
export function addSpellings(command: Command, key: string, values: Readonly<Record<string, boolean>>): void {
  for (const [flag, value] of Object.entries(values))
    command
      .addOption(new Option(flag).hideHelp())
      .on(`option:${flag.slice(2)}`, () => command.setOptionValueWithSource(key, value, 'cli'));
}

export function timesOf(
  { startAt, for: seconds }: TimeOptions,
  keptStart?: string,
): { startAt?: string; expiresAt?: string } {
  return {
    startAt,
    expiresAt: seconds === undefined ? undefined : instantAfter(seconds, startAt ?? keptStart),
  };
}

export const reasonOf = ({ reason }: EditOptions, args: readonly string[]): string =>
  reason ?? ['taintdeck', ...args].join(' ').slice(0, 500);
