import { reason, type Reason } from '@taintdeck/scheduling';
import { regionOf, type CloudIdentity } from './cloud-identity';

export interface Destination {
  readonly server: string;
  readonly proxyUrl?: string;
  readonly tlsServerName?: string;
  readonly skipTlsVerify?: boolean;
}

/**
 * Why the server's own token may not go there. A GKE or AKS token opens every cluster that trusts the server.
 * The CA is the user's, since each managed cluster has its own. So nothing else of the user's may decide who
 * answers, or under which name.
 */
export function refusalToUse(
  identity: CloudIdentity,
  { server, proxyUrl, tlsServerName, skipTlsVerify }: Destination,
  allowedHosts: readonly string[],
): Reason | null {
  const { protocol, host } = new URL(server);
  if (protocol !== 'https:') return reason('kube_cloud_needs_https', { server });
  const unsafe = {
    'insecure-skip-tls-verify': skipTlsVerify,
    'proxy-url': proxyUrl,
    'tls-server-name': tlsServerName,
  };
  const [field] = Object.entries(unsafe).find(([, value]) => value) ?? [];
  if (field) return reason('kube_cloud_field_refused', { field });
  if (!allowedHosts.some((entry) => allows(entry, host)))
    return reason('kube_cloud_host_not_allowed', { host });
  if (identity.provider !== 'eks') return null;
  if (!/^[0-9A-Za-z][\w-]{0,99}$/.test(identity.clusterName))
    return reason('kube_cloud_cluster_name_invalid');
  if (regionOf(identity, server) === null) return reason('kube_cloud_region_invalid');
  const isRole = /^arn:aws[a-z-]*:iam::\d{12}:role\/[\x21-\x7e]{1,600}$/;
  return identity.roleArn === undefined || isRole.test(identity.roleArn)
    ? null
    : reason('kube_cloud_role_invalid');
}

/**
 * A URL's `host` has its port unless that is 443, so an entry without one allows 443 alone.
 * Address ranges are not taken, because an admin who could answer anywhere in one would get the token.
 */
function allows(entry: string, host: string): boolean {
  const allowed = URL.parse(`https://${entry}`)?.host ?? '';
  return allowed.startsWith('*.') ? host.endsWith(allowed.slice(1)) : host === allowed;
}
