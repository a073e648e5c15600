import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { serverToken, type Taintdeck } from './taintdeck-server';

/** Opens the event stream, and reads nothing of it until it is resumed. */
export async function openStalledReader({ url }: Taintdeck): Promise<IncomingMessage> {
  const request = get(`${url}/api/v1/events`, { headers: { authorization: `Bearer ${serverToken}` } });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  return response.on('error', () => undefined);
}

/** Raises a megabyte of events. Real ones are so small that they would take hours to fill a socket. */
export function floodEvents(databaseUrl: string): Promise<void> {
  return runSql(
    databaseUrl,
    `INSERT INTO signals (topic, revision) SELECT repeat('x', 2000) || n, 1 FROM generate_series(1, 500) n
     ON CONFLICT (topic) DO UPDATE SET revision = signals.revision + 1`,
  );
}

export function endEventFlood(databaseUrl: string): Promise<void> {
  return runSql(databaseUrl, "DELETE FROM signals WHERE topic LIKE 'xxx%'");
}

async function runSql(databaseUrl: string, sql: string): Promise<void> {
  // Loaded on demand: it is CommonJS, which would stop a bundle of the lab from starting.
  const { default: pg } = await import('pg');
  const client = new pg.Client(databaseUrl);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}
