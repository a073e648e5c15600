import { Prisma, type Transaction } from '@taintdeck/store';

export interface SealedColumn {
  readonly table: string;
  readonly column: string;
  /** An SQL expression for the `owner` that the value was sealed for. */
  readonly owner: string;
}

/** Every column that holds the output of `SecretBox.seal`. One left out here is lost when the key is rotated. */
export const sealedColumns: readonly SealedColumn[] = [
  // Pasted kubeconfigs.
  { table: 'clusters', column: 'credentials', owner: 'id' },
  { table: 'notification_channels', column: 'url', owner: 'id' },
  { table: 'notification_channels', column: 'secret', owner: 'id' },
  { table: 'notification_channels', column: 'previous_secret', owner: 'id' },
  { table: 'users', column: 'refresh_token', owner: 'external_id' },
];

export function sealedValues(
  client: Transaction,
  { table, column, owner }: SealedColumn,
): Promise<{ owner: string; sealed: string }[]> {
  return client.$queryRaw(
    Prisma.raw(`SELECT ${owner} AS owner, ${column} AS sealed FROM ${table} WHERE ${column} IS NOT NULL`),
  );
}
