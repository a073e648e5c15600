import type { ClientBase } from 'pg';

/** `name` is as the catalogue has it; `sql` is quoted for a statement. */
export interface Named {
  readonly name: string;
  readonly sql: string;
}

export interface Table extends Named {
  readonly columns: readonly (Named & { readonly type: string })[];
}

export const migrationLedger = '_prisma_migrations';

const ownRelation = `c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')`;

/** Values travel as Postgres's own text, which these settings make the same on every server. */
export const portableSettings = `SET LOCAL datestyle = 'ISO, YMD'; SET LOCAL intervalstyle = 'postgres';
  SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex';
  SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0`;

export async function tablesOf(client: ClientBase): Promise<Table[]> {
  const { rows } = await client.query<Table>(`
    SELECT c.relname AS name, quote_ident(c.relname) AS sql, (
      SELECT json_agg(json_build_object(
        'name', attname, 'sql', quote_ident(attname), 'type', format_type(atttypid, atttypmod)) ORDER BY attnum)
      FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    ) AS columns
    FROM pg_class c WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND ${ownRelation} ORDER BY c.relname`);
  return rows;
}

/** `value` is null for a sequence that was never used. */
export async function sequencesOf(client: ClientBase): Promise<(Named & { value: string | null })[]> {
  const { rows } = await client.query<Named & { value: string | null }>(`
    SELECT sequencename AS name, quote_ident(sequencename) AS sql, last_value::text AS value
    FROM pg_sequences WHERE schemaname = current_schema() ORDER BY sequencename`);
  return rows;
}

/** The statements that take the foreign keys away and put them back, so that tables load in any order. */
export async function foreignKeysOf(client: ClientBase): Promise<{ drop: string; add: string }[]> {
  const { rows } = await client.query<{ drop: string; add: string }>(`
    SELECT format('ALTER TABLE %I DROP CONSTRAINT %I', c.relname, k.conname) AS drop,
      format('ALTER TABLE %I ADD CONSTRAINT %I %s', c.relname, k.conname, pg_get_constraintdef(k.oid)) AS add
    FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid
    WHERE k.contype = 'f' AND k.conparentid = 0 AND ${ownRelation}`);
  return rows;
}
