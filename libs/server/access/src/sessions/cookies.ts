import type { Config } from '@taintdeck/platform';
import { parse } from 'cookie';
import type { CookieOptions, Request } from 'express';

export const sessionCookie = 'taintdeck_session';

export function cookieOf(request: Request, name: string): string | undefined {
  return parse(request.headers.cookie ?? '')[name];
}

export function cookieOptions(request: Request, { publicUrl }: Config): CookieOptions {
  // Someone who port-forwards to a server with a public https address still comes over plain http.
  const cameByPublicUrl = publicUrl !== null && request.headers.origin?.startsWith('http:') !== true;
  const secure = request.secure || (cameByPublicUrl && publicUrl.startsWith('https:'));
  return { httpOnly: true, sameSite: 'strict', path: '/', secure };
}
