import { Option } from 'commander';
import { printableJson } from '../terminal/printable';
import { Terminal, type Line } from '../terminal/terminal';

export interface OutputOptions {
  readonly output: 'table' | 'json';
}

export function outputOption(): Option {
  return new Option('-o, --output <format>', 'how to print it').choices(['table', 'json']).default('table');
}

/** JSON is the API's own reply, so that a script can move between the two. */
export function printReply(
  { output }: OutputOptions,
  reply: unknown,
  lines: () => Iterable<Line>,
): Promise<void> {
  const terminal = new Terminal(process.stdout);
  return output === 'json' ? terminal.write([printableJson(reply), '\n']) : terminal.print(lines());
}

export function printNotes(lines: readonly Line[]): Promise<void> {
  return new Terminal(process.stderr).print(lines);
}
