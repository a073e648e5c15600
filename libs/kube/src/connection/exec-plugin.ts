import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { KubeError, systemCode, withoutSecrets } from './kube-error';
import { fields, items, text, type Fields } from '../records/fields';
import { isTrue } from './kubeconfig';
import { readToken, type InlineCredentials } from './settings';

export interface ExecPlugin {
  /** The kubeconfig's `exec` entry. */
  readonly exec: Fields;
  /** The kubeconfig's folder, against which a command with a slash is resolved. */
  readonly directory: string;
  /** The cluster's `client.authentication.k8s.io/exec` extension. */
  readonly clusterConfig: unknown;
  readonly timeoutSeconds: number;
}

interface PluginCredentials {
  readonly secrets: Pick<InlineCredentials, 'token' | 'certData' | 'keyData'>;
  readonly expiresAt: number;
}

const renewEarlyMs = 10_000;

export async function runExecPlugin(
  plugin: ExecPlugin,
  cluster: InlineCredentials,
): Promise<PluginCredentials> {
  const command = text(plugin.exec.command) ?? '';
  const status = parseStatus(await run(command, plugin, cluster));
  const token = readToken(status.token);
  const [certData, keyData] = [status.clientCertificateData, status.clientKeyData].map((pem) =>
    typeof pem === 'string' && pem ? Buffer.from(pem).toString('base64') : undefined,
  );
  if (!token && !(certData && keyData)) throw new KubeError('kube_plugin_output_invalid', { command });
  const expiry = Date.parse(text(status.expirationTimestamp) ?? '');
  return {
    secrets: certData && keyData ? { token, certData, keyData } : { token },
    // A plugin may hand out its cached token until the very end; it is not run for every request meanwhile.
    expiresAt: Number.isNaN(expiry) ? Infinity : Math.max(expiry - renewEarlyMs, Date.now() + 1000),
  };
}

function run(command: string, plugin: ExecPlugin, cluster: InlineCredentials): Promise<string> {
  const { exec, directory, timeoutSeconds } = plugin;
  const program = /[/\\]/.test(command) ? resolve(directory, command) : command;
  const args = items(exec.args).map((arg) => text(arg) ?? '');
  const ownEnv = items(exec.env)
    .map(fields)
    .map(({ name, value }) => [text(name) ?? '', text(value) ?? ''] as const);
  // The plugin has no use for this server's own secrets.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(TAINTDECK_|DATABASE_URL$)/.test(name));
  const env = {
    ...Object.fromEntries([...inherited, ...ownEnv]),
    KUBERNETES_EXEC_INFO: execInfo(plugin, cluster),
  };
  if (program === '') throw new KubeError('kube_plugin_missing', { command, hint: '' });

  return new Promise((succeed, fail) => {
    const options = { env, timeout: timeoutSeconds * 1000, killSignal: 'SIGKILL' } as const;
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (!error) succeed(stdout);
      else if (error.code === 'ENOENT') {
        fail(new KubeError('kube_plugin_missing', { command, hint: text(exec.installHint)?.trim() ?? '' }));
      } else if (error.killed)
        fail(new KubeError('kube_plugin_timeout', { command, seconds: timeoutSeconds }));
      else {
        const message = lastWords(stderr, [...args, ...ownEnv.map(([, value]) => value)]);
        fail(new KubeError('kube_plugin_failed', { command, message: message || systemCode(error) }));
      }
    });
    child.stdin?.end();
  });
}

function execInfo({ exec, clusterConfig }: ExecPlugin, settings: InlineCredentials): string {
  const cluster = {
    server: settings.server,
    'tls-server-name': settings.tlsServerName,
    'insecure-skip-tls-verify': settings.skipTlsVerify,
    'certificate-authority-data': settings.caData,
    'proxy-url': settings.proxyUrl,
    config: clusterConfig,
  };
  return JSON.stringify({
    apiVersion: text(exec.apiVersion) ?? 'client.authentication.k8s.io/v1beta1',
    kind: 'ExecCredential',
    spec: { interactive: false, cluster: isTrue(exec.provideClusterInfo) ? cluster : undefined },
  });
}

function parseStatus(output: string): Fields {
  try {
    return fields(fields(JSON.parse(output)).status);
  } catch {
    return {};
  }
}

/** The plugin's complaint ("SSO session expired"), less its own settings and anything as long as a key. */
function lastWords(stderr: string, settings: readonly string[]): string {
  const values = settings.map((setting) => setting.replace(/^--?[\w-]+=/, ''));
  return withoutSecrets(stderr, values)
    .replace(/[\w+/=.~-]{32,}/g, '[hidden]')
    .trim()
    .slice(-400);
}
