import { execFile } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { createApiClient, type ApiClient } from './api-client';
import { apiServerFlags, controllerManagerFlags, etcdFlags, schedulerFlags } from './control-plane-flags';
import { startDaemon, type Daemon } from './daemon';
import { freePort, isFree } from './free-port';
import { findPrograms, type Programs } from './programs';
import { temporaryDirectory } from './temporary-directory';

export const adminToken = 'lab-admin-token';
/** The user `limited`, who has no rights until a test binds some. */
export const limitedToken = 'lab-limited-token';

export interface ControlPlaneOptions {
  readonly name?: string;
  /** False starts only etcd and the API server, so nothing is scheduled, replaced or evicted. */
  readonly controllers?: boolean;
  /** False leaves out the scheduler alone, for `startScheduler` to run one. */
  readonly scheduler?: boolean;
  readonly apiServerFlags?: readonly string[];
  /** Keeps the data here, and resumes what an earlier run left. */
  readonly directory?: string;
  /** Accepts the other plane's kubeconfig, as a cluster rebuilt behind the same address would. */
  readonly sameCertificateAs?: ControlPlane;
}

export interface ControlPlane extends ApiClient {
  readonly name: string;
  readonly url: string;
  readonly port: number;
  readonly directory: string;
  /** Base64, as in a kubeconfig. */
  readonly caData: string;
  readonly kubeconfigPath: string;
  readonly kubeconfigText: string;
  /** The text of a kubeconfig with another token, address or context name. */
  kubeconfigFor(changes?: { token?: string; server?: string; name?: string }): string;
  /** Standard output. Throws when kubectl fails. */
  kubectl(...args: string[]): Promise<string>;
  processGroups(): number[];
  restartApiServer(): Promise<void>;
  stop(): Promise<void>;
}

/** A real Kubernetes control plane on loopback, with no containers and no kubelets. */
export async function startControlPlane(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  const programs = await findPrograms('kubernetes');
  for (let attempt = 1; ; attempt++) {
    try {
      return await launch(programs, options);
    } catch (error) {
      // Another process can take a port between its choice and its use.
      if (attempt === 3 || !String(error).includes('address already in use')) throw error;
    }
  }
}

async function launch(programs: Programs<'kubernetes'>, options: ControlPlaneOptions): Promise<ControlPlane> {
  const { name = 'lab', controllers = true, scheduler = controllers } = options;
  const directory = options.directory ? resolve(options.directory) : temporaryDirectory('plane');
  prepareDirectory(directory, options.sameCertificateAs);
  const [port, etcdPort, peerPort] = [await choosePort(directory), await freePort(), await freePort()];
  const url = `https://127.0.0.1:${port}`;
  const certificatePath = join(directory, 'certs', 'apiserver.crt');
  const kubeconfigPath = join(directory, 'kubeconfig');

  const daemons: Daemon[] = [];
  const run = (program: keyof typeof programs, flags: readonly string[]): Daemon => {
    const env = { GOGC: '200', ...process.env };
    const daemon = startDaemon(programs[program], flags, { logPath: join(directory, `${program}.log`), env });
    daemons.push(daemon);
    return daemon;
  };
  const stopDaemons = (): Promise<unknown> => Promise.all(daemons.map((daemon) => daemon.stop()));
  const startApiServer = async (): Promise<Daemon> => {
    const flags = [...apiServerFlags(directory, port, etcdPort), ...(options.apiServerFlags ?? [])];
    const daemon = run('kube-apiserver', flags);
    await daemon.ready(() => isServing(url, certificatePath));
    return daemon;
  };

  let apiServer: Daemon;
  try {
    const etcd = run('etcd', etcdFlags(directory, etcdPort, peerPort));
    await etcd.ready(async () => (await fetch(`http://127.0.0.1:${etcdPort}/health`)).ok);
    apiServer = await startApiServer();
  } catch (error) {
    await stopDaemons();
    throw error;
  }

  const ca = readFileSync(certificatePath);
  const caData = ca.toString('base64');
  const kubeconfigFor: ControlPlane['kubeconfigFor'] = (changes = {}) =>
    kubeconfig(changes.name ?? name, changes.server ?? url, caData, changes.token ?? adminToken);
  writeFileSync(kubeconfigPath, kubeconfigFor());
  if (scheduler) run('kube-scheduler', schedulerFlags(directory));
  if (controllers) run('kube-controller-manager', controllerManagerFlags(directory));

  const client = createApiClient(url, ca.toString(), adminToken);
  return {
    ...client,
    name,
    url,
    port,
    directory,
    caData,
    kubeconfigPath,
    kubeconfigText: kubeconfigFor(),
    kubeconfigFor,
    async kubectl(...args) {
      const flags = [`--kubeconfig=${kubeconfigPath}`, `--cache-dir=${join(directory, 'kubectl')}`];
      return (await promisify(execFile)(programs.kubectl, [...flags, ...args], { maxBuffer: 2 ** 29 }))
        .stdout;
    },
    processGroups: () => daemons.map(({ group }) => group),
    async restartApiServer() {
      await apiServer.stop();
      apiServer = await startApiServer();
    },
    async stop() {
      client.close();
      await stopDaemons();
      if (!options.directory) rmSync(directory, { recursive: true, force: true });
    },
  };
}

function prepareDirectory(directory: string, twin: ControlPlane | undefined): void {
  mkdirSync(directory, { recursive: true });
  writeFileSync(
    join(directory, 'tokens.csv'),
    `${adminToken},admin,1,system:masters\n${limitedToken},limited,2\n`,
  );
  if (twin) cpSync(join(twin.directory, 'certs'), join(directory, 'certs'), { recursive: true });
  const keyPath = join(directory, 'service-account.key');
  if (existsSync(keyPath)) return;
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(keyPath, privateKey.export({ type: 'sec1', format: 'pem' }));
}

/** A resumed plane keeps its address where it can, so that stored kubeconfigs still reach it. */
async function choosePort(directory: string): Promise<number> {
  const path = join(directory, 'port');
  const earlier = existsSync(path) ? Number(readFileSync(path, 'utf8')) : 0;
  const port = earlier && (await isFree(earlier)) ? earlier : await freePort();
  writeFileSync(path, String(port));
  return port;
}

async function isServing(url: string, certificatePath: string): Promise<boolean> {
  const client = createApiClient(url, readFileSync(certificatePath, 'utf8'), adminToken);
  try {
    for (const path of ['/readyz', '/api/v1/namespaces/kube-system', '/api/v1/namespaces/default']) {
      await client.get(path);
    }
    return true;
  } finally {
    client.close();
  }
}

function kubeconfig(name: string, server: string, caData: string, token: string): string {
  const quoted = JSON.stringify(name);
  return `apiVersion: v1
kind: Config
current-context: ${quoted}
clusters:
  - name: ${quoted}
    cluster:
      server: ${server}
      certificate-authority-data: ${caData}
users:
  - name: ${quoted}
    user:
      token: ${token}
contexts:
  - name: ${quoted}
    context:
      cluster: ${quoted}
      user: ${quoted}
`;
}
