import {
  exportChanges,
  getChange,
  getPlanHistory,
  listChanges,
  listClusters,
  listHistoryEntries,
  undoChange,
} from '@taintdeck/contract';
import { Option, type Command } from 'commander';
import { allPages, connect, connectionHelp } from '../client/connect';
import { outputOption, printNotes, printReply, type OutputOptions } from '../client/output';
import { stalenessNotes } from '../clusters/cluster-lines';
import { printDownload } from '../client/print-download';
import { registerChains } from '../evidence/chain-commands';
import { limitOption, listCommand } from '../input/options';
import { carryOut, yesOption, type CarryOutOptions } from '../plans/carry-out';
import { counted } from '../terminal/wording';
import { changeDetailLines, changeLines } from './change-lines';
import { entryLines, targetLines } from './entry-lines';
import { filterOf, withFilterOptions, type FilterOptions } from './filter-options';

const examples = `
Examples:
  taintdeck history --cluster prod-eu --pool gpu --since 12h --with-gaps
  taintdeck history --workload shop/web -o json
  taintdeck history --fold --since 7d
  taintdeck history --key 'team.example.com/*' --exclude-type gap
  taintdeck history plan PLAN_ID
  taintdeck history show ID
  taintdeck history undo ID --reason "Removed by mistake"
  taintdeck history export --since 30d > history.csv
${connectionHelp}`;

export function registerHistory(program: Command): void {
  const history = program
    .command('history')
    .description('who changed which taint, toleration, label or selector, when, and what it evicted')
    .addHelpText('after', `\nThe filters are in: taintdeck history list --help\n${examples}`);
  withFilterOptions(listCommand(history, 'list changes, newest first'))
    .option(
      '--fold',
      "one line for each plan, each day's autoscaling, each outside edit of many nodes, and each node's flapping system taints",
    )
    .addOption(limitOption(100))
    .addOption(outputOption())
    .addHelpText('after', examples)
    .action(list);
  history
    .command('show <id>')
    .description(
      'print one change, with the lists before and after, the pods that it evicted and the workloads that it let in',
    )
    .addOption(outputOption())
    .addHelpText('after', examples)
    .action(async (id: string, options: OutputOptions) => {
      const change = await connect().call(getChange, { params: { id } });
      await printReply(options, change, () => changeDetailLines(change));
    });
  history
    .command('plan <id>')
    .description('print what one plan did to each node or workload, and every pod that it evicted')
    .addOption(outputOption())
    .addHelpText('after', examples)
    .action(async (id: string, options: OutputOptions) => {
      const api = connect();
      const reply = await allPages((page) => api.call(getPlanHistory, { params: { ...page, id } }));
      await printReply(options, reply, () => targetLines(reply.items));
    });
  history
    .command('undo <id>')
    .description('preview and apply a plan that undoes one change, also one made with kubectl')
    .option('--reason <text>', 'why, for history')
    .addOption(yesOption())
    .addOption(outputOption())
    .addHelpText('after', examples)
    .action(async (id: string, options: CarryOutOptions & { reason?: string }) => {
      const api = connect();
      const plan = await api.call(undoChange, { params: { id }, body: { reason: options.reason } });
      await carryOut(api, plan, 'new', options);
    });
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
  fold,
  ...options
}: FilterOptions & OutputOptions & { limit: number; fold?: boolean }): Promise<void> {
  const api = connect();
  const input = { params: { ...filterOf(options), limit } };
  const { reply, lines } = fold
    ? await api
        .call(listHistoryEntries, input)
        .then((page) => ({ reply: page, lines: entryLines(page.items) }))
    : await api.call(listChanges, input).then((page) => ({ reply: page, lines: changeLines(page.items) }));
  await printReply({ output }, reply, () => lines);
  const { items: fleet } = await allPages((params) => api.call(listClusters, { params }));
  const gaps = options.withGaps && !options.excludeType?.includes('gap') ? 0 : (reply.gaps?.length ?? 0);
  await printNotes([
    ...stalenessNotes(fleet.filter(({ status }) => status === 'not-recording')),
    ...(gaps > 0
      ? [
          `The record has ${counted(gaps, 'gap')} in this time, when a cluster was not being watched. See --with-gaps.`,
        ]
      : []),
    ...(reply.gaps ?? []).filter(({ to }) => to === null).map(({ reason }) => reason.message),
    ...(reply.nextCursor === null
      ? []
      : [`These are the newest ${limit}. For more, raise --limit or use: taintdeck history export`]),
  ]);
}

async function exportAll({ format, ...options }: FilterOptions & { format: 'csv' | 'jsonl' }): Promise<void> {
  await printDownload(await connect().open(exportChanges, { params: { ...filterOf(options), format } }));
}
