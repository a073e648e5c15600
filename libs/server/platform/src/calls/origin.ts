import type { Request } from 'express';
import type { Config } from '../settings/config';
import { DomainError } from '../errors/domain-error';

/** Where the caller's browser reaches this server. */
export function ownOrigin(request: Request, { publicUrl }: Config): string {
  return publicUrl ?? `${request.protocol}://${request.host}`;
}

/**
 * SameSite does not keep out another port or a sibling subdomain, so the page's origin is checked as well.
 * A caller that sends neither header is no browser, and nobody else's cookie rides along with it.
 */
export function refuseForeignPage(request: Request, { publicUrl }: Config): void {
  const { origin, host, 'sec-fetch-site': site } = request.headers;
  if (site === 'same-origin' || (site === undefined && origin === undefined)) return;
  if (origin === publicUrl) return;
  const pageHost = origin !== undefined && URL.canParse(origin) ? new URL(origin).host : null;
  if (site === undefined && (pageHost === host || pageHost === request.host)) return;
  throw new DomainError('forbidden', 'origin_not_allowed', { origin: origin ?? 'another site' });
}
