import type { ReasonCode } from '@taintdeck/contract';
import { isForbiddenAddress } from '@taintdeck/kube';

/** Why this cannot be a receiver's address, or null. A host name is checked again whenever it is resolved. */
export function refusalOfUrl(text: string): ReasonCode | null {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return 'channel_url_invalid';
  return isForbiddenAddress(url.hostname) ? 'channel_url_forbidden' : null;
}
