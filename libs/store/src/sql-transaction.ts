import type pg from 'pg';
import { Prisma } from './generated/client';

/** The part of a transaction that takes SQL. One of Prisma's serves as well. */
export interface SqlClient {
  $queryRaw<Rows>(query: TemplateStringsArray, ...values: unknown[]): PromiseLike<Rows>;
  $executeRaw(query: TemplateStringsArray, ...values: unknown[]): PromiseLike<unknown>;
}

export async function inSqlTransaction<Result>(
  pool: pg.Pool,
  work: (client: SqlClient) => Promise<Result>,
): Promise<Result> {
  const connection = await pool.connect();
  const run = async <Rows>(query: TemplateStringsArray, ...parts: unknown[]): Promise<Rows> => {
    const { text, values } = Prisma.sql(query, ...parts);
    return (await connection.query(text, values)).rows as Rows;
  };
  let broken = false;
  try {
    await connection.query('BEGIN');
    const result = await work({ $queryRaw: run, $executeRaw: run });
    await connection.query('COMMIT');
    return result;
  } catch (error) {
    await connection.query('ROLLBACK').catch(() => (broken = true));
    throw error;
  } finally {
    connection.release(broken);
  }
}
