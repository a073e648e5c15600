import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { withApi } from '../admin/with-api';
import { outputOption, printNotes, printReply, type OutputOptions } from '../client/output';
import { UsageError } from '../terminal/failure';
import { oneSource } from '../input/sources';
import { assetsDirectory, dataDirectoryOption } from '../input/installation';
import { counted } from '../terminal/wording';

interface DatabaseOptions {
  readonly dataDir: string;
}

const help = `
Both work on the database itself: DATABASE_URL, or else --data-dir. Postgres can be backed up while
servers run; the embedded database has one user at a time, so stop its server first.
The secret key is not in a backup. Keep it too.

Examples:
  taintdeck backup taintdeck.backup
  DATABASE_URL=postgresql://taintdeck@db/taintdeck taintdeck restore taintdeck.backup`;

export function registerBackup(program: Command): void {
  program
    .command('backup')
    .description('write the whole database, as of one instant, to a file')
    .argument('<file>', 'the file to write, or - for standard output')
    .option('--overwrite', 'replace the file if it exists')
    .addOption(dataDirectoryOption())
    .addHelpText('after', help)
    .action(backUp);
  program
    .command('restore')
    .description('fill an empty database from a backup, wholly or not at all')
    .argument('<file>', 'the backup, or - for standard input')
    .addOption(dataDirectoryOption())
    .addOption(outputOption())
    .addHelpText('after', help)
    .action(restore);
}

async function backUp(
  path: string,
  { dataDir, overwrite }: DatabaseOptions & { overwrite?: true },
): Promise<void> {
  if (path === '-' && process.stdout.isTTY)
    throw new UsageError('A backup is binary. Name a file, or use a pipe.');
  if (path !== '-' && existsSync(path)) {
    if (!statSync(path).isFile())
      throw new UsageError(`${path} is not a file. Name one, or use - and a pipe.`);
    if (!overwrite) throw new UsageError(`${path} exists. Choose another name, or add --overwrite.`);
  }
  const { rows, tables, keyFile } = await withApi((api) =>
    api.backUp({ dataDirectory: dataDir, assetsDirectory: assetsDirectory() }, (file) =>
      path === '-' ? pipeline(file, process.stdout, { end: false }) : save(file, path),
    ),
  );
  await printNotes([
    `Backed up ${counted(rows, 'row')} of ${counted(tables, 'table')}.`,
    `The secret key is not in the backup. Stored credentials need it, so keep ${keyFile ?? 'TAINTDECK_SECRET_KEY'} too, in another place.`,
  ]);
}

/** The name appears only once the file is whole, so that a failed run never replaces a good backup. */
async function save(file: Readable, path: string): Promise<void> {
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await pipeline(file, createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true }));
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw new Error(`${path} was not written: ${(error as Error).message}`, { cause: error });
  }
}

async function restore(path: string, { dataDir, ...output }: DatabaseOptions & OutputOptions): Promise<void> {
  const file = await oneSource(path);
  const restored = await withApi((api) =>
    api.restore({ dataDirectory: dataDir, assetsDirectory: assetsDirectory() }, file.bytes),
  ).finally(() => path === '-' && process.stdin.destroy());
  const { rows, tables, createdAt, migrations, foreignTables, secrets, lockedSecrets, keyFile } = restored;
  await printReply(output, restored, () => [
    `Restored ${counted(rows, 'row')} of ${counted(tables, 'table')}, as of ${createdAt}.`,
    ...(migrations > 0 ? [`Ran ${counted(migrations, 'newer migration')}.`] : []),
    ...(secrets > 0 && lockedSecrets === 0 ? ['The secret key opens every stored secret.'] : []),
  ]);
  if (foreignTables.length > 0)
    await printNotes([`These tables are not Taintdeck's, and were left out: ${foreignTables.join(', ')}.`]);
  if (lockedSecrets === 0) return;
  await printNotes([
    `${counted(lockedSecrets, 'stored secret')} cannot be opened without the secret key of the server that was backed up.`,
    `Before you start the server, set TAINTDECK_SECRET_KEY to that key${keyFile === null ? '' : `, or copy it to ${keyFile}`}.`,
    'An embedded database keeps it in the file secret-key of its data directory. If it is lost, enter the credentials again.',
  ]);
}
