import { ApiClient, maxPageSize, type Page } from '@taintdeck/contract';
import { UsageError } from '../terminal/failure';
import { readLogins } from './saved-logins';

const defaultUrl = 'http://127.0.0.1:8080';

export const connectionHelp = `
Environment:
  TAINTDECK_URL    the server (default: that of the last \`taintdeck login\`, or ${defaultUrl})
  TAINTDECK_TOKEN  an API token, used instead of a login and its server`;

/** One spelling for each server, since a login is kept under it. */
export function addressIn(text: string, source: string): string {
  const url = /^https?:\/\//i.test(text) ? URL.parse(text) : null;
  if (!url) throw new UsageError(`${source} must be an http or https URL.`);
  return `${url.origin}${url.pathname.replace(/\/+$/, '')}`;
}

export function tokenVariable(): string | undefined {
  return process.env.TAINTDECK_TOKEN?.trim() || undefined;
}

/** A login never decides where TAINTDECK_TOKEN goes. */
export function serverUrl(): string {
  if (process.env.TAINTDECK_URL) return addressIn(process.env.TAINTDECK_URL, 'TAINTDECK_URL');
  return (tokenVariable() ? undefined : readLogins().current) ?? defaultUrl;
}

export function connect(): ApiClient {
  const url = serverUrl();
  const token = tokenVariable() ?? readLogins().tokens[url];
  if (!token) throw new UsageError(`Set TAINTDECK_TOKEN to an API token, or run \`taintdeck login ${url}\`.`);
  // fetch would quote the value in its error.
  if (!/^[\x20-\x7e]+$/.test(token))
    throw new UsageError('TAINTDECK_TOKEN holds a character that no token has.');
  return new ApiClient(url, token);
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
