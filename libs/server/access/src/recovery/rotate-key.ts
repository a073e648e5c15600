import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ConfigError } from '@taintdeck/platform';
import { Prisma, type Database } from '@taintdeck/store';
import { AccessLog } from '../log/access-log';
import { KeyRing, previousKeyFile } from './key-ring';
import { sealedColumns, sealedValues } from './sealed-columns';
import { operator, withDatabase, type Installation } from './with-database';

export interface Rotation {
  readonly resealed: number;
  /** Each as `table.column of OWNER`. They are left as they were. */
  readonly unreadable: readonly string[];
  /** Null where the key comes from TAINTDECK_SECRET_KEY. */
  readonly keyFile: string | null;
}

export function rotateKey(installation: Installation): Promise<Rotation> {
  return withDatabase(installation, async (database, config) => {
    const keyFile = config.secretKey === null ? join(installation.dataDirectory, 'secret-key') : null;
    const previousFile = previousKeyFile(installation.dataDirectory);
    // An interrupted rotation is finished, not begun again. The ring generates a key where it finds none.
    if (keyFile !== null && existsSync(keyFile) && !existsSync(previousFile))
      await rename(keyFile, previousFile);
    const keys = new KeyRing(config);
    if (!keys.hasEarlierKey)
      throw new ConfigError(
        'Set TAINTDECK_SECRET_KEY to the new key and TAINTDECK_PREVIOUS_SECRET_KEY to the old one.',
      );

    const { resealed, unreadable } = await reseal(database, keys);
    const details = { resealed, unreadable: unreadable.length };
    await new AccessLog(database).record(operator, { action: 'secret-key.rotated', details });
    await rm(previousFile, { force: true });
    return { resealed, unreadable, keyFile };
  });
}

async function reseal({ prisma }: Database, keys: KeyRing): Promise<Omit<Rotation, 'keyFile'>> {
  let resealed = 0;
  const unreadable: string[] = [];
  for (const place of sealedColumns) {
    const [table, column] = [Prisma.raw(place.table), Prisma.raw(place.column)];
    const rows = await sealedValues(prisma, place);
    for (const { owner, sealed } of rows.filter((row) => !keys.isCurrent(row.sealed, row.owner))) {
      const secret = keys.open(sealed, owner);
      if (secret === null) unreadable.push(`${place.table}.${place.column} of ${owner}`);
      // Matching the old value leaves alone one that a running server has replaced meanwhile.
      else
        resealed +=
          await prisma.$executeRaw`UPDATE ${table} SET ${column} = ${keys.seal(secret, owner)} WHERE ${column} = ${sealed}`;
    }
  }
  return { resealed, unreadable };
}
