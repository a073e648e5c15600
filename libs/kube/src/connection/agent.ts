import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent, type RequestOptions } from 'node:https';
import { checkServerIdentity } from 'node:tls';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { KubeError } from './kube-error';
import { bareHost, guardedLookup } from './address-guard';
import type { Credentials } from './connection';

/** Shorter than the idle time after which common load balancers drop a connection without a word. */
const idleMs = 30_000;

/** Certificates are given with each request, so a rotated one gets connections of its own. */
export async function createAgent(
  server: URL,
  proxyUrl: string | null,
  trusted: boolean,
): Promise<HttpAgent> {
  const secure = server.protocol === 'https:';
  const pooling = { keepAlive: true, timeout: idleMs, noDelay: true };
  const guard = trusted ? {} : { lookup: guardedLookup };
  if (proxyUrl === null) return new (secure ? HttpsAgent : HttpAgent)({ ...pooling, ...guard });

  if (!trusted) await refuseForbiddenName(bareHost(server.hostname));
  if (proxyUrl.startsWith('socks')) {
    // As with kubectl, the proxy resolves the server's name.
    const url = proxyUrl.replace(/^socks5:/, 'socks5h:');
    return new SocksProxyAgent(url, { keepAlive: true, socketOptions: guard });
  }
  // hpagent passes these to `http.request`, although its types list only a few of them.
  const proxyRequestOptions = { ...guard, headers: {} };
  const options = { ...pooling, proxy: proxyUrl, proxyRequestOptions };
  return secure ? new HttpsProxyAgent(options) : new HttpProxyAgent(options);
}

export function tlsOptions(server: URL, { tls, proxyUrl }: Credentials): RequestOptions {
  if (!proxyUrl?.startsWith('socks')) return tls;
  // The SOCKS agent would check the certificate of a server given by address against `localhost`.
  const name = tls.servername ?? bareHost(server.hostname);
  return { ...tls, checkServerIdentity: (_host, certificate) => checkServerIdentity(name, certificate) };
}

/** Behind a proxy, a name need not resolve here at all; one that does must not be a forbidden address. */
function refuseForbiddenName(hostname: string): Promise<void> {
  return new Promise((resolve, reject) => {
    guardedLookup(hostname, { all: true }, (error) =>
      error instanceof KubeError ? reject(error) : resolve(),
    );
  });
}
