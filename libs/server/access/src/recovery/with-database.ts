import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Config, ConfigError, systemActor, type Actor, type ServeFlags } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';

export type Installation = Pick<ServeFlags, 'dataDirectory' | 'assetsDirectory'>;

/** Whoever can run a command against the database itself. */
export const operator: Actor = { ...systemActor, name: 'command-line' };

export async function withDatabase<Result>(
  installation: Installation,
  work: (database: Database, config: Config) => Promise<Result>,
): Promise<Result> {
  const { dataDirectory } = installation;
  const config = new Config({
    ...installation,
    host: '',
    port: 0,
    kubeconfigs: [],
    inCluster: null,
    readOnly: true,
  });
  refuseMissingDatabase(config.databaseUrl, dataDirectory);
  const database = await Database.open({ ...installation, databaseUrl: config.databaseUrl });
  try {
    return await work(database, config);
  } finally {
    await database.close();
  }
}

/** Opening it would create one. */
export function refuseMissingDatabase(databaseUrl: string | null, dataDirectory: string): void {
  if (databaseUrl === null && !existsSync(join(dataDirectory, 'postgres')))
    throw new ConfigError(
      `There is no database in ${dataDirectory}. Give the server's --data-dir or DATABASE_URL.`,
    );
}
