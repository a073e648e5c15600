import { exportChanges, listChanges, maxPageSize } from '@taintdeck/contract';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { connect, connectionHelp } from '../client/connect';
import { outputOption, printNotes, printReply, type OutputOptions } from '../client/output';
import { printDownload } from '../client/print-download';
import { registerChains } from '../evidence/chain-commands';
import { changeLines } from './change-lines';
import { filterOf, withFilterOptions, type FilterOptions } from './filter-options';

const examples = `
Examples:
  taintdeck history --cluster prod-eu --pool gpu --since 12h --with-gaps
  taintdeck history --workload shop/web -o json
  taintdeck history export --since 30d > history.csv
${connectionHelp}`;

export function registerHistory(program: Command): void {
  const history = program
    .command('history')
    .description('who changed which taint or toleration, when, and what it evicted')
    .addHelpText('after', `\nThe filters are in: taintdeck history list --help\n${examples}`);
  withFilterOptions(history.command('list', { isDefault: true }))
    .description('list changes, newest first (the default)')
    .option('--limit <count>', `how many, up to ${maxPageSize}`, parseLimit, 100)
    .addOption(outputOption())
    .addHelpText('after', examples)
    .action(list);
  withFilterOptions(history.command('export'))
    .description('write every matching change to standard output; needs the auditor role')
    .addOption(new Option('--format <format>', 'CSV or JSON Lines').choices(['csv', 'jsonl']).default('csv'))
    .addHelpText('after', examples)
    .action(exportAll);
  registerChains(history);
}

async function list({
  output,
  limit,
  ...options
}: FilterOptions & OutputOptions & { limit: number }): Promise<void> {
  const reply = await connect().call(listChanges, { params: { ...filterOf(options), limit } });
  await printReply({ output }, reply, () => changeLines(reply.items));
  if (reply.nextCursor !== null)
    await printNotes([
      `These are the newest ${limit}. For more, raise --limit or use: taintdeck history export`,
    ]);
}

async function exportAll({ format, ...options }: FilterOptions & { format: 'csv' | 'jsonl' }): Promise<void> {
  await printDownload(await connect().open(exportChanges, { params: { ...filterOf(options), format } }));
}

function parseLimit(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > maxPageSize)
    throw new InvalidArgumentError(`Write a whole number from 1 to ${maxPageSize}.`);
  return Number(text);
}
