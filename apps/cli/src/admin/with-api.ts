import type * as Api from '@taintdeck/api';
import { UsageError } from '../terminal/failure';

/** For commands that work on the database itself, and so load the server's code. */
export async function withApi<Result>(work: (api: typeof Api) => Promise<Result>): Promise<Result> {
  const api = await import('@taintdeck/api');
  try {
    return await work(api);
  } catch (error) {
    throw error instanceof api.ConfigError ? new UsageError(error.message) : error;
  }
}
