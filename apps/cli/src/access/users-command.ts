import { inviteUser, listUsers, removeUser, type User } from '@taintdeck/contract';
import type { Command } from 'commander';
import { allPages, connect, connectionHelp } from '../client/connect';
import { outputOption, printNotes, printReply, type OutputOptions } from '../client/output';
import { repeated, listCommand } from '../input/options';
import { headerRow, table } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { grantsOf, grantsText, withGrantOptions, type GrantOptions } from './grant-options';

const examples = `
Examples:
  taintdeck users invite ml-oncall --group ml
  taintdeck users invite compliance --role auditor
${connectionHelp}`;

export function registerUsers(program: Command): void {
  const users = program
    .command('users')
    .description('list, invite and remove users')
    .addHelpText('afterAll', examples);
  listCommand(users, 'list users with their groups and own grants')
    .addOption(outputOption())
    .action(async (options: OutputOptions) => {
      const api = connect();
      const reply = await allPages((params) => api.call(listUsers, { params }));
      await printReply(options, reply, () => userLines(reply.items));
      await printNotes(reply.items.flatMap(({ pause }) => pause?.message ?? []));
    });
  withGrantOptions(users.command('invite <name>'), { roleRequired: false })
    .description('create a local user, and print the link with which they choose a password')
    .option('--group <name>', 'a group to join; repeats', repeated)
    .addOption(outputOption())
    .action(async (name: string, options: GrantOptions & OutputOptions & { group?: string[] }) => {
      const reply = await connect().call(inviteUser, {
        body: { name, grants: grantsOf(options), groups: options.group },
      });
      await printNotes([`Pass this link on to ${name}. It works once, until ${reply.expiresAt}.`]);
      await printReply(options, reply, () => [reply.link]);
    });
  users
    .command('remove <id>')
    .description('remove a user with their sessions and tokens; history keeps the name')
    .action(async (id: string) => {
      await connect().call(removeUser, { params: { id } });
      await printNotes(['Removed. History keeps the name.']);
    });
}

function userLines(users: readonly User[]): Line[] {
  return table([
    headerRow('ID', 'NAME', 'SOURCE', 'STATUS', 'GROUPS', 'OWN GRANTS'),
    ...users.map(({ id, name, source, status, groups, grants }) => [
      id,
      name,
      source,
      status,
      groups.join() || '-',
      grantsText(grants),
    ]),
  ]);
}
