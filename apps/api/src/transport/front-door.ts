import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { inScope } from '@taintdeck/access';
import { ConfigError, DomainError, readEnvironment, type Config } from '@taintdeck/platform';
import type { Express, Request, RequestHandler } from 'express';
import { z } from 'zod';

const environment = z.object({
  TAINTDECK_ALLOWED_HOSTS: z
    .string()
    .regex(/^[\w\s.,*:-]*$/, 'must be host names with commas between them, such as taintdeck.example.com')
    .default(''),
  TAINTDECK_TRUST_PROXY: z.string().default('false'),
});

/** A probe comes under whatever name the platform uses, and learns nothing. */
const probes = ['/healthz', '/readyz'];

const securityHeaders = {
  // Pages replace this with their own.
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'permissions-policy': 'camera=(), geolocation=(), microphone=()',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

/** What every request passes first, WebSockets included. */
export class FrontDoor {
  private readonly settings = readEnvironment(environment);
  private readonly hosts: readonly string[];

  constructor({ publicUrl, flags }: Config) {
    this.hosts = [
      'localhost',
      '*.localhost',
      flags.host,
      publicUrl === null ? '' : new URL(publicUrl).hostname,
      ...this.settings.TAINTDECK_ALLOWED_HOSTS.split(/[\s,]+/),
    ]
      .map(hostNameOf)
      .filter(Boolean);
  }

  /**
   * In DNS rebinding a hostile page reaches this server under the page's own name. An address cannot be rebound.
   * X-Forwarded-Host plays no part, because such a page could set it.
   */
  knowsHost({ headers }: IncomingMessage): boolean {
    const host = hostNameOf(headers.host ?? 'localhost');
    return isIP(host) !== 0 || inScope(this.hosts, host);
  }

  refuseUnknownHost(request: Request): void {
    if (!this.knowsHost(request))
      throw new DomainError('forbidden', 'host_not_allowed', {
        host: hostNameOf(request.headers.host ?? ''),
      });
  }

  installOn(app: Express): void {
    try {
      app.set('trust proxy', trustedProxies(this.settings.TAINTDECK_TRUST_PROXY));
    } catch {
      throw new ConfigError(
        'TAINTDECK_TRUST_PROXY: must be a number of proxies, or their addresses or ranges',
      );
    }
    const admit: RequestHandler = (request, response, next) => {
      response.set(securityHeaders);
      if (request.secure) response.set('strict-transport-security', 'max-age=31536000');
      if (!probes.includes(request.path)) this.refuseUnknownHost(request);
      next();
    };
    app.use(admit);
  }
}

function hostNameOf(authority: string): string {
  return authority
    .toLowerCase()
    .replace(/:\d+$/, '')
    .replace(/^\[(.*)\]$/, '$1')
    .replace(/\.$/, '');
}

/** `true` is one proxy. To Express it would be every hop, and a caller could then claim any address. */
function trustedProxies(setting: string): number | string {
  if (setting === 'true' || setting === 'false') return setting === 'true' ? 1 : 0;
  return /^\d+$/.test(setting) ? Number(setting) : setting;
}
