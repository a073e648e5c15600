import type pg from 'pg';

const checkpointAfterBytes = 8 * 1024 * 1024;

/** Autovacuum's thresholds. TOAST tables are listed by themselves, because a few rows can leave much there. */
const statementsDue = `
  SELECT 'VACUUM (PROCESS_TOAST false) ' || relid::regclass AS statement
  FROM pg_stat_all_tables JOIN pg_class ON oid = relid
  WHERE n_dead_tup > 50 + 0.2 * n_live_tup OR age(relfrozenxid) > 200000000
  UNION ALL
  SELECT 'ANALYZE ' || relid::regclass FROM pg_stat_user_tables WHERE n_mod_since_analyze > 50 + 0.1 * n_live_tup`;

/**
 * Does the work of Postgres' autovacuum and checkpointer, which its single-user mode lacks. Without them, tables and
 * the write-ahead log grow for ever. Each statement takes its own turn on the one connection.
 */
export async function vacuumAndCheckpoint(pool: pg.Pool): Promise<void> {
  const written = await pool.query(
    'SELECT FROM pg_control_checkpoint() WHERE pg_current_wal_lsn() - redo_lsn > $1',
    [checkpointAfterBytes],
  );
  if (written.rows.length === 0) return;
  for (const { statement } of (await pool.query<{ statement: string }>(statementsDue)).rows)
    await pool.query(statement);
  await pool.query('CHECKPOINT');
}
