import { ApiClient, maxPageSize, type Page } from '@taintdeck/contract';
import { UsageError } from '../terminal/failure';

export const connectionHelp = `
Environment:
  TAINTDECK_URL    the server (default: http://127.0.0.1:8080)
  TAINTDECK_TOKEN  an API token`;

export function serverUrl(): string {
  const url = process.env.TAINTDECK_URL || 'http://127.0.0.1:8080';
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new UsageError('TAINTDECK_URL must be an http or https URL.');
  return url.replace(/\/+$/, '');
}

export function connect(): ApiClient {
  const token = process.env.TAINTDECK_TOKEN?.trim();
  if (!token) throw new UsageError('Set TAINTDECK_TOKEN to an API token. Make one on the Access page.');
  // fetch would quote the value in its error.
  if (!/^[\x20-\x7e]+$/.test(token))
    throw new UsageError('TAINTDECK_TOKEN holds a character that no token has.');
  return new ApiClient(serverUrl(), token);
}

/** Every page of a list as one, with the first page's other fields. */
export async function allPages<Listed extends Page<unknown>>(
  read: (page: { limit: number; cursor?: string }) => Promise<Listed>,
): Promise<Listed> {
  const first = await read({ limit: maxPageSize });
  const items = [...first.items];
  for (let cursor = first.nextCursor; cursor !== null;) {
    const page = await read({ limit: maxPageSize, cursor });
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return { ...first, items, nextCursor: null };
}
