import { listGroups, putGroup, removeGroup, type Group } from '@taintdeck/contract';
import type { Command } from 'commander';
import { allPages, connect, connectionHelp } from '../client/connect';
import { outputOption, printNotes, printReply, type OutputOptions } from '../client/output';
import { listCommand, versionOption, type VersionOptions } from '../input/options';
import { headerRow, table } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { someOf } from '../terminal/wording';
import { grantsOf, grantsText, withGrantOptions, type GrantOptions } from './grant-options';

const examples = `
Examples:
  taintdeck groups set ml --role editor --cluster 'prod-*' -l team=ml --key 'ml.example.com/*' -n ml
${connectionHelp}`;

export function registerGroups(program: Command): void {
  const groups = program
    .command('groups')
    .description('give grants to groups, local or from single sign-on')
    .addHelpText('afterAll', examples);
  listCommand(groups, 'list groups with their members and grants')
    .addOption(outputOption())
    .action(async (options: OutputOptions) => {
      const api = connect();
      const reply = await allPages((params) => api.call(listGroups, { params }));
      await printReply(options, reply, () => groupLines(reply.items));
    });
  withGrantOptions(groups.command('set <name>'))
    .description('create a group, or replace all of its grants')
    .addOption(versionOption('groups list'))
    .addOption(outputOption())
    .action(async (name: string, options: GrantOptions & OutputOptions & VersionOptions) => {
      const params = { name, resourceVersion: options.resourceVersion };
      const group = await connect().call(putGroup, { params, body: { grants: grantsOf(options) } });
      await printReply(options, group, () => groupLines([group]));
    });
  groups
    .command('remove <name>')
    .description('remove its grants, and take local users out of it')
    .action(async (name: string) => {
      await connect().call(removeGroup, { params: { name } });
      await printNotes([`Removed ${name}.`]);
    });
}

function groupLines(groups: readonly Group[]): Line[] {
  return table([
    headerRow('NAME', 'MEMBERS', 'GRANTS'),
    ...groups.map(({ name, members, grants }) => [name, someOf(members) || '-', grantsText(grants)]),
  ]);
}
