import type { Reason } from '@taintdeck/scheduling';
import { KubeError } from './kube-error';
import { forbiddenAddress, isForbiddenAddress } from './address-guard';
import { Connection } from './connection';
import { kubeconfigError, parseKubeconfig, type ContextEntry, type Kubeconfig } from './kubeconfig';
import { readInlineFields, readServer, type InlineCredentials } from './settings';

export interface KubeconfigSummary {
  readonly currentContext: string | null;
  readonly contexts: { readonly name: string; readonly server: string; readonly refusal: Reason | null }[];
}

/** Each field that names a file, with the field that holds the same thing inline. */
const inlineInsteadOf = {
  'certificate-authority': 'certificate-authority-data',
  'client-certificate': 'client-certificate-data',
  'client-key': 'client-key-data',
  tokenFile: 'token',
  'token-file': 'token',
};

/** What a pasted kubeconfig offers, without its secrets. */
export function inspectKubeconfig(text: string): KubeconfigSummary {
  const config = parseKubeconfig(text);
  const contexts = config.contextNames.map((name) => {
    let server = '';
    try {
      const entry = config.resolve(name);
      server = readServer(entry.cluster.server);
      acceptInline(entry);
      return { name, server, refusal: null };
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      return { name, server, refusal: error.reason };
    }
  });
  return { currentContext: config.currentContext, contexts };
}

/** One context of a pasted kubeconfig: by default its only one, or else its current one. */
export function inlineCredentials(text: string, context?: string | null): InlineCredentials {
  const config = parseKubeconfig(text);
  return acceptInline(config.resolve(context ?? defaultContext(config)));
}

export function inlineConnection(credentials: InlineCredentials): Connection {
  return new Connection(credentials.server, false, () =>
    Promise.resolve().then(() => ({ settings: checkAddresses(credentials), expiresAt: Infinity })),
  );
}

function defaultContext({ contextNames, currentContext }: Kubeconfig): string {
  const name = contextNames.length === 1 ? contextNames[0] : currentContext;
  if (name == null) throw kubeconfigError('kubeconfig_context_needed', { names: contextNames.join(', ') });
  return name;
}

function acceptInline(entry: ContextEntry): InlineCredentials {
  const { cluster, user } = entry;
  if (user.exec != null) throw kubeconfigError('kubeconfig_exec_refused');
  if (user['auth-provider'] != null) throw kubeconfigError('kubeconfig_auth_provider_refused');
  for (const [field, instead] of Object.entries(inlineInsteadOf)) {
    if (cluster[field] || user[field]) throw kubeconfigError('kubeconfig_file_refused', { field, instead });
  }
  return checkAddresses(readInlineFields(entry));
}

/** Sockets look up names only, so addresses that are written out are checked here. */
function checkAddresses(credentials: InlineCredentials): InlineCredentials {
  for (const url of [credentials.server, credentials.proxyUrl]) {
    const host = url === undefined ? '' : new URL(url).hostname;
    if (isForbiddenAddress(host)) throw forbiddenAddress(host);
  }
  return credentials;
}
