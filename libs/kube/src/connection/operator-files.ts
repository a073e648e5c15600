import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { KubeError, systemCode } from './kube-error';
import { fields, items, text } from '../records/fields';
import { Connection, type LoadedSettings } from './connection';
import { runExecPlugin } from './exec-plugin';
import { kubeconfigError, parseKubeconfig, type ContextEntry } from './kubeconfig';
import { readInlineFields, readServer, readToken } from './settings';

export interface KubeconfigFile {
  readonly currentContext: string | null;
  readonly contexts: { readonly name: string; readonly connection: Connection }[];
}

/** Token and certificate files rotate on disk. They are also read again after a 401. */
const rereadMs = 60_000;
const defaultPluginTimeoutSeconds = 30;

/**
 * Reads a kubeconfig that the operator named, and so may run commands and read files.
 * A broken context fails when it is used, so that it does not keep the file's other clusters from starting.
 */
export async function readKubeconfigFile(
  path: string,
  { pluginTimeoutSeconds = defaultPluginTimeoutSeconds } = {},
): Promise<KubeconfigFile> {
  const source = await readText(path);
  const directory = dirname(resolve(path));
  const config = inFile(path, () => parseKubeconfig(source));
  const connect = (name: string): Connection => {
    try {
      return inFile(path, () => trustedConnection(config.resolve(name), directory, pluginTimeoutSeconds));
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      return new Connection('', true, () => Promise.reject(error));
    }
  };
  return {
    currentContext: config.currentContext,
    contexts: config.contextNames.map((name) => ({ name, connection: connect(name) })),
  };
}

/** The service account of the pod that this process runs in, or null outside a cluster. */
export function inClusterConnection(
  env: NodeJS.ProcessEnv = process.env,
  directory = '/var/run/secrets/kubernetes.io/serviceaccount',
): Connection | null {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = env;
  if (!host || !existsSync(join(directory, 'token'))) return null;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const entry = { cluster: { server, 'certificate-authority': 'ca.crt' }, user: { tokenFile: 'token' } };
  return trustedConnection(entry, directory, defaultPluginTimeoutSeconds);
}

function trustedConnection(entry: ContextEntry, directory: string, timeoutSeconds: number): Connection {
  const { cluster, user } = entry;
  const contentOf = async (path: unknown): Promise<string | undefined> => {
    const written = text(path);
    return written === null ? undefined : readText(resolve(directory, written));
  };
  const base64Of = async (path: unknown): Promise<string | undefined> => {
    const content = await contentOf(path);
    return content === undefined ? undefined : Buffer.from(content).toString('base64');
  };

  return new Connection(readServer(cluster.server), true, async (): Promise<LoadedSettings> => {
    const inline = readInlineFields(entry);
    const tokenFile = text(user.tokenFile ?? user['token-file']);
    const settings = {
      ...inline,
      caData: inline.caData ?? (await base64Of(cluster['certificate-authority'])),
      certData: inline.certData ?? (await base64Of(user['client-certificate'])),
      keyData: inline.keyData ?? (await base64Of(user['client-key'])),
      token: readToken(await contentOf(tokenFile)) ?? inline.token,
    };
    // Going on would sign in as nobody, and blame that user's rights.
    if (tokenFile && !settings.token)
      throw new KubeError('kube_token_file_empty', { file: resolve(directory, tokenFile) });
    // As in kubectl, a token that is given outright wins over a plugin.
    if (user.exec == null || settings.token) {
      const authProvider = user['auth-provider'] == null ? undefined : fields(user['auth-provider']);
      return { settings, authProvider, expiresAt: Date.now() + rereadMs };
    }
    const clusterConfig = items(cluster.extensions)
      .map(fields)
      .find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension;
    const plugin = { exec: fields(user.exec), directory, clusterConfig, timeoutSeconds };
    const { secrets, expiresAt } = await runExecPlugin(plugin, settings);
    return { settings: { ...settings, ...secrets }, expiresAt };
  });
}

async function readText(file: string): Promise<string> {
  try {
    return legacyHookDecode(await readFile(file));
  } catch (error) {
    throw new KubeError('kube_file_unreadable', { file, cause: systemCode(error) });
  }
}

function inFile<Result>(file: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    throw kubeconfigError(error.reason.code, { ...error.reason.params, file });
  }
}
