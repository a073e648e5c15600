import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { KubeError } from './kube-error';

/** Link-local ranges, where clouds serve machine credentials, and the metadata services outside them. */
const forbiddenRanges = [
  '169.254.0.0/16',
  'fe80::/10',
  '100.100.100.200/32', // Alibaba Cloud
  'fd00:ec2::/64', // AWS
  'fd20:ce::254/128', // Google Cloud
].map((range) => ipaddr.parseCIDR(range));

/** IPv6 ranges whose last four bytes are an IPv4 address: mapped, compatible and NAT64. */
const embeddingRanges = ['::ffff:0:0/96', '::/96', '64:ff9b::/96'].map((range) => ipaddr.parseCIDR(range));

/** False for a host name, which `guardedLookup` checks once it is resolved. */
export function isForbiddenAddress(address: string): boolean {
  const bare = bareHost(address);
  if (!ipaddr.isValid(bare)) return false;
  const parsed = ipaddr.parse(bare);
  const unwrapped = isWithin(parsed, embeddingRanges)
    ? ipaddr.fromByteArray(parsed.toByteArray().slice(12))
    : parsed;
  return isWithin(unwrapped, forbiddenRanges);
}

/** Checks the very addresses that the socket will use, so a name cannot change between check and use. */
export function guardLookup(resolve: LookupFunction): LookupFunction {
  return (hostname, options, callback) => {
    resolve(hostname, options, (error, found, family) => {
      const addresses = error ? [] : typeof found === 'string' ? [found] : found.map((each) => each.address);
      if (addresses.some(isForbiddenAddress)) callback(forbiddenAddress(hostname), []);
      else callback(error, found, family);
    });
  };
}

export const guardedLookup = guardLookup(lookup);

export function forbiddenAddress(host: string): KubeError {
  return new KubeError('kube_address_forbidden', { host });
}

/** A URL's hostname without the brackets of an IPv6 address. */
export function bareHost(hostname: string): string {
  return hostname.replace(/^\[(.*)\]$/, '$1');
}

function isWithin(address: ipaddr.IPv4 | ipaddr.IPv6, ranges: typeof forbiddenRanges): boolean {
  return ranges.some(([base, bits]) => base.kind() === address.kind() && address.match(base, bits));
}
