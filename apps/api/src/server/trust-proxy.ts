import { ConfigError } from '@taintdeck/platform';
import type { Express } from 'express';

/** `true` is one proxy. To Express it would be every hop, and a caller could then claim any address. */
export function trustProxy(app: Express, setting: string): void {
  const hops = setting.replace(/^true$/, '1').replace(/^false$/, '0');
  try {
    app.set('trust proxy', /^\d+$/.test(hops) ? Number(hops) : setting);
  } catch {
    throw new ConfigError('TAINTDECK_TRUST_PROXY: must be a number of proxies, or their addresses or ranges');
  }
}
