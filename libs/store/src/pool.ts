import pg from 'pg';
import type { EmbeddedDatabase } from './embedded/start-embedded';

/** A server that has gone silent, as after a failover, would otherwise be waited for until TCP gives up. */
export const useLimitMs = 60_000;
const quickLimitMs = 10_000;

const limits = new WeakMap<pg.ClientBase, NodeJS.Timeout>();

/** A connection that is taken for longer than `useLimitMs` is closed, which fails its query. */
export function createPool(
  databaseUrl: string | null,
  embedded: EmbeddedDatabase | null,
  overrides?: pg.PoolConfig,
): pg.Pool {
  // A paused replica must not keep a lease row locked long after its lease.
  const idleLimit = embedded ? '' : "; SET idle_in_transaction_session_timeout = '7s'";
  const pool = new pg.Pool({
    ...(embedded
      ? {
          host: embedded.socketDirectory,
          port: 5432,
          user: 'postgres',
          database: 'postgres',
          ssl: false,
          max: 1,
          idleTimeoutMillis: 0,
        }
      : {
          connectionString: databaseUrl ?? undefined,
          max: 10,
          connectionTimeoutMillis: 10_000,
          // No longer than it takes to notice a silent server, so that no dead connection is left by then.
          idleTimeoutMillis: quickLimitMs,
          keepAlive: true,
        }),
    ...overrides,
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits it; its types do not say so
    onConnect: async (client) => {
      const setUp = { text: `SET TIME ZONE 'UTC'${idleLimit}`, query_timeout: embedded ? 0 : quickLimitMs };
      await client.query(setUp);
    },
  });
  // A lost connection fails the query that uses it; without these listeners it would also end the process.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  pool.on('acquire', (client) => limits.set(client, setTimeout(() => void client.end(), useLimitMs).unref()));
  pool.on('release', (_error, client) => liftUseLimit(client));
  return pool;
}

export function createLeasePool(databaseUrl: string): pg.Pool {
  return createPool(databaseUrl, null, { max: 1, query_timeout: quickLimitMs });
}

export function liftUseLimit(client: pg.ClientBase): void {
  clearTimeout(limits.get(client));
}
