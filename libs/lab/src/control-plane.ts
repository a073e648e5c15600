import { execFile } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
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

export interface ApiServer {
  readonly directory: string;
  readonly port: number;
  readonly etcdPort: number;
}

export interface ControlPlane extends ApiClient, ApiServer {
  readonly name: string;
  readonly url: string;
  /** Base64, as in a kubeconfig. */
  readonly caData: string;
  readonly kubeconfigPath: string;
  readonly kubeconfigText: string;
  /** The text of a kubeconfig with another token, address or context name. */
  kubeconfigFor(changes?: { token?: string; server?: string; name?: string }): string;
  /** Standard output. Throws when kubectl fails. */
  kubectl(...args: string[]): Promise<string>;
  processGroups(): number[];
  restartApiServer(moreFlags?: readonly string[]): Promise<void>;
  stop(): Promise<void>;
}

/**
 * A real Kubernetes control plane on loopback, with no containers and no kubelets. A suite that neither stops it
 * midway nor gives it flags saves the boot with `borrowControlPlane`.
 */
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
  const directory = options.directory ? resolve(options.directory) : temporaryDirectory('plane');
  prepareDirectory(directory, options.sameCertificateAs);
  const [port, etcdPort, peerPort] = [await choosePort(directory), await freePort(), await freePort()];
  const flags = [...apiServerFlags(directory, port, etcdPort), ...(options.apiServerFlags ?? [])];

  const etcd = run(programs.etcd, etcdFlags(directory, etcdPort, peerPort), directory);
  let apiServer: Daemon | undefined;
  const startApiServer = async (moreFlags: readonly string[] = []): Promise<void> => {
    apiServer = run(programs['kube-apiserver'], [...flags, ...moreFlags], directory);
    await apiServer.ready(() => isServing(`https://127.0.0.1:${port}`, certificateIn(directory)));
  };
  const stopDaemons = (): Promise<unknown> => Promise.all([apiServer?.stop(), etcd.stop()]);
  try {
    await etcd.ready(async () => (await fetch(`http://127.0.0.1:${etcdPort}/health`)).ok);
    await startApiServer();
  } catch (error) {
    await stopDaemons();
    throw error;
  }

  const plane = await attachTo({ directory, port, etcdPort }, options);
  return {
    ...plane,
    processGroups: () => [etcd.group, ...(apiServer ? [apiServer.group] : []), ...plane.processGroups()],
    async restartApiServer(moreFlags) {
      await apiServer?.stop();
      await startApiServer(moreFlags);
    },
    async stop() {
      await Promise.all([plane.stop(), stopDaemons()]);
      if (!options.directory) rmSync(directory, { recursive: true, force: true });
    },
  };
}

/** Gives a running API server a name, a client and controllers. `stop` ends only those. */
export async function attachTo(
  apiServer: ApiServer,
  { name = 'lab', controllers = true, scheduler = controllers }: ControlPlaneOptions,
): Promise<Omit<ControlPlane, 'restartApiServer'>> {
  const programs = await findPrograms('kubernetes');
  const { directory, port } = apiServer;
  const url = `https://127.0.0.1:${port}`;
  const ca = readFileSync(certificateIn(directory));
  const caData = ca.toString('base64');
  const kubeconfigFor: ControlPlane['kubeconfigFor'] = (changes = {}) =>
    kubeconfig(changes.name ?? name, changes.server ?? url, caData, changes.token ?? adminToken);
  const kubeconfigPath = join(directory, 'kubeconfig');
  writeFileSync(kubeconfigPath, kubeconfigFor());
  const kubectlFlags = [`--kubeconfig=${kubeconfigPath}`, `--cache-dir=${temporaryDirectory('kubectl')}`];

  const daemons = [
    ...(scheduler ? [run(programs['kube-scheduler'], schedulerFlags(directory), directory)] : []),
    ...(controllers
      ? [run(programs['kube-controller-manager'], controllerManagerFlags(directory), directory)]
      : []),
  ];
  const client = createApiClient(url, ca.toString(), adminToken);
  return {
    ...client,
    ...apiServer,
    name,
    url,
    caData,
    kubeconfigPath,
    kubeconfigText: kubeconfigFor(),
    kubeconfigFor,
    kubectl: async (...args) =>
      (await promisify(execFile)(programs.kubectl, [...kubectlFlags, ...args], { maxBuffer: 2 ** 29 }))
        .stdout,
    processGroups: () => daemons.map(({ group }) => group),
    async stop() {
      client.close();
      await Promise.all(daemons.map((daemon) => daemon.stop()));
    },
  };
}

function run(program: string, flags: readonly string[], directory: string): Daemon {
  const logPath = join(directory, `${basename(program)}.log`);
  return startDaemon(program, flags, { logPath, env: { GOGC: '200', ...process.env } });
}

const certificateIn = (directory: string): string => join(directory, 'certs', 'apiserver.crt');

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
