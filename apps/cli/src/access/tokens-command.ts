import { actorLabel, createToken, listTokens, revokeToken, type ApiToken } from '@taintdeck/contract';
import type { Command } from 'commander';
import { allPages, connect, connectionHelp } from '../client/connect';
import { outputOption, printNotes, printReply, type OutputOptions } from '../client/output';
import { listCommand } from '../input/options';
import { instantAfter, secondsIn } from '../input/parse-time';
import { headerRow, table } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { grantsOf, grantsText, withGrantOptions, type GrantOptions } from './grant-options';

const examples = `
Examples:
  taintdeck tokens create ml-pipeline --role editor --cluster 'prod-*' -l team=ml --key 'ml.example.com/*'
  taintdeck tokens revoke ID
${connectionHelp}`;

export function registerTokens(program: Command): void {
  const tokens = program
    .command('tokens')
    .description('list, create and revoke API tokens')
    .addHelpText('afterAll', examples);
  listCommand(tokens, 'list your tokens, or as an admin all of them')
    .addOption(outputOption())
    .action(async (options: OutputOptions) => {
      const api = connect();
      const reply = await allPages((params) => api.call(listTokens, { params }));
      await printReply(options, reply, () => tokenLines(reply.items));
      await printNotes([...new Set(reply.items.flatMap(pauseNotes))]);
    });
  withGrantOptions(tokens.command('create <name>'))
    .description('create a token with at most your own rights, and print it this once')
    .option('--for <time>', 'how long it lasts (default: 90d)', secondsIn)
    .addOption(outputOption())
    .action(async (name: string, options: GrantOptions & OutputOptions & { for?: number }) => {
      const expiresAt = options.for === undefined ? undefined : instantAfter(options.for);
      const reply = await connect().call(createToken, {
        body: { name, grants: grantsOf(options), expiresAt },
      });
      await printNotes([
        `The token ${name} lasts until ${reply.expiresAt}. It is shown only this once.`,
        ...pauseNotes(reply),
      ]);
      await printReply(options, reply, () => [reply.token]);
    });
  tokens
    .command('revoke <id>')
    .description('end a token, and every token that was made with it')
    .action(async (id: string) => {
      const { name } = await connect().call(revokeToken, { params: { id } });
      await printNotes([`Revoked ${name}.`]);
    });
}

function pauseNotes({ name, pause, pausesAt }: ApiToken): string[] {
  if (pause) return [pause.message];
  return pausesAt ? [`The token ${name} pauses at ${pausesAt}, unless its owner signs in before then.`] : [];
}

function tokenLines(tokens: readonly ApiToken[]): Line[] {
  return table([
    headerRow('ID', 'NAME', 'STATUS', 'CREATED BY', 'EXPIRES', 'GRANTS'),
    ...tokens.map(({ id, name, status, creator, expiresAt, grants }) => [
      id,
      name,
      status,
      actorLabel(creator),
      expiresAt,
      grantsText(grants),
    ]),
  ]);
}
