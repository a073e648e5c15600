import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { createSecureContext, type SecureContext } from 'node:tls';
import { KubeConfig, type User } from '@kubernetes/client-node';
import { KubeError, systemCode } from './kube-error';
import type { Fields } from '../records/fields';
import type { InlineCredentials } from './settings';

export interface Credentials {
  /** Connections are pooled by the certificates, and all made with the one context that holds them. */
  readonly tls: Pick<RequestOptions, 'ca' | 'cert' | 'key' | 'servername' | 'rejectUnauthorized'> & {
    readonly secureContext: SecureContext;
  };
  readonly headers: OutgoingHttpHeaders;
  readonly proxyUrl: string | null;
  /** What to hide, should a server repeat it in a message. */
  readonly secrets: readonly string[];
  readonly expiresAt: number;
}

export interface LoadedSettings {
  readonly settings: InlineCredentials;
  /** When to load them again, in epoch milliseconds. */
  readonly expiresAt: number;
  readonly authProvider?: Fields;
}

/** The way to one API server. Its secrets are private fields, which no logger or serialiser can reach. */
export class Connection {
  readonly #load: () => Promise<LoadedSettings>;
  #current: Credentials | null = null;
  #loading: Promise<Credentials> | null = null;

  /** @param trusted Whether it comes from the operator. One from the browser may not reach every address. */
  constructor(
    readonly server: string,
    readonly trusted: boolean,
    load: () => Promise<LoadedSettings>,
  ) {
    this.#load = load;
  }

  /** Concurrent callers share one load, so a credential plugin runs once at a time. */
  async credentials(): Promise<Credentials> {
    if (this.#current && Date.now() < this.#current.expiresAt) return this.#current;
    this.#loading ??= this.#load()
      .then(toCredentials)
      .then((credentials) => (this.#current = credentials))
      .finally(() => (this.#loading = null));
    return this.#loading;
  }

  /** The server refused these; the next caller loads new ones. */
  discard(refused: Credentials): void {
    if (this.#current === refused) this.#current = null;
  }
}

const authProviderTimeoutMs = 30_000;

async function toCredentials(loaded: LoadedSettings): Promise<Credentials> {
  const { settings, expiresAt } = loaded;
  const { ca, cert, key, servername, rejectUnauthorized, auth, headers: given } = await httpsOptions(loaded);
  let secureContext: SecureContext;
  try {
    secureContext = createSecureContext({ ca, cert, key });
  } catch (error) {
    throw new KubeError('kube_client_certificate_invalid', { cause: systemCode(error) });
  }

  const { Authorization: bearer, ...headers } = (given ?? {}) as OutgoingHttpHeaders;
  const basic = auth ? `Basic ${Buffer.from(auth).toString('base64')}` : undefined;
  const authorization = typeof bearer === 'string' ? bearer : basic;
  if (authorization) headers.authorization = authorization;
  if (settings.impersonateUid) headers['impersonate-uid'] = settings.impersonateUid;
  if (settings.impersonateGroups) headers['impersonate-group'] = [...settings.impersonateGroups];
  return {
    tls: { ca, cert, key, secureContext, servername, rejectUnauthorized: rejectUnauthorized ?? true },
    headers,
    proxyUrl: settings.proxyUrl ?? null,
    secrets: [authorization?.split(' ')[1], settings.password].flatMap((secret) => secret ?? []),
    expiresAt,
  };
}

/** client-node is given values only. Files and exec plugins are resolved before this point. */
async function httpsOptions({ settings, authProvider }: LoadedSettings): Promise<RequestOptions> {
  const { server, caData, tlsServerName, certData, keyData, token, username, password } = settings;
  const name = 'only';
  const user: User = { name, certData, keyData, token, username, password, authProvider };
  // client-node takes this flag as the permission to use plain HTTP, as `kubectl proxy` serves.
  const skipTLSVerify = settings.skipTlsVerify === true || server.startsWith('http:');
  const config = new KubeConfig();
  config.loadFromOptions({
    clusters: [{ name, server, caData, tlsServerName, skipTLSVerify }],
    users: [{ ...user, impersonateUser: settings.impersonateUser }],
    contexts: [{ name, cluster: name, user: name }],
    currentContext: name,
  });

  const options: RequestOptions = {};
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(reject, authProviderTimeoutMs);
      config.applyToHTTPSOptions(options).then(resolve, reject);
    });
    return options;
  } catch {
    throw new KubeError('kube_auth_provider_failed');
  } finally {
    clearTimeout(timer);
  }
}
