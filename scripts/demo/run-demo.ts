import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { temporaryDirectory, type ControlPlane } from '@taintdeck/lab';
import { sampleFleet } from '@taintdeck/manifests';
import { parse, stringify } from 'yaml';
import { startAuditRelay } from './audit-relay';
import { setUpSampleCluster, startSampleCluster } from './sample-cluster';

type Kubeconfig = Record<'clusters' | 'users' | 'contexts', unknown[]>;

function writeKubeconfig(path: string, planes: readonly ControlPlane[]): void {
  const files = planes.map((plane) => parse(plane.kubeconfigText) as Kubeconfig);
  const merged = (list: keyof Kubeconfig): unknown[] => files.flatMap((file) => file[list]);
  const all = {
    ...files[0],
    clusters: merged('clusters'),
    users: merged('users'),
    contexts: merged('contexts'),
  };
  writeFileSync(path, stringify(all), { mode: 0o600 });
}

/** Passes the server's output on, and resolves with the link that it prints once it listens. */
function linkPrintedOn(output: Readable): Promise<URL> {
  return new Promise((resolve, reject) => {
    createInterface({ input: output })
      .on('line', (line) => {
        console.log(line);
        const link = /Open (http\S+)/.exec(line)?.[1];
        if (link) resolve(new URL(link));
      })
      .on('close', () => reject(new Error('The server did not start.')));
  });
}

let server: ChildProcess | undefined;

// The lab's programs and directories go when this process does, so only the server needs stopping.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => (server ? server.kill('SIGTERM') : process.exit(0)));
}
process.on('exit', () => server?.kill('SIGTERM'));

try {
  const fleet = sampleFleet(new Date());
  console.error(`Starting ${fleet.length} Kubernetes control planes and loading the sample fleet…`);
  const clusters = await Promise.all(
    fleet.map(async (sample) => {
      const relay = await startAuditRelay();
      const plane = await startSampleCluster(sample, relay.apiServerFlags);
      console.error(`${sample.name} is ready.`);
      return { sample, relay, plane };
    }),
  );
  const directory = temporaryDirectory('demo');
  const kubeconfig = join(directory, 'kubeconfig');
  writeKubeconfig(
    kubeconfig,
    clusters.map(({ plane }) => plane),
  );

  const token = process.env.TAINTDECK_ADMIN_TOKEN || randomBytes(24).toString('hex');
  const flags = ['--data-dir', join(directory, 'data'), '--kubeconfig', kubeconfig, ...process.argv.slice(2)];
  // Settings left in the shell must not lead the demo to a real installation.
  const {
    DATABASE_URL,
    TAINTDECK_PUBLIC_URL,
    TAINTDECK_KUBECONFIG,
    TAINTDECK_DISCOVER,
    TAINTDECK_IN_CLUSTER,
    ...env
  } = process.env;
  const child = spawn(process.execPath, ['dist/taintdeck.mjs', 'serve', ...flags], {
    env: { TAINTDECK_LOG_LEVEL: 'warn', ...env, TAINTDECK_ADMIN_TOKEN: token },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  server = child;
  const exited = once(child, 'exit');
  const link = await linkPrintedOn(child.stdout);
  await Promise.all(clusters.map(({ sample, relay }) => setUpSampleCluster(link, token, sample, relay)));

  console.log(`
The clusters are real, so edits take effect. To reach them from another terminal:

  export KUBECONFIG=${kubeconfig} TAINTDECK_URL=${link.origin} TAINTDECK_TOKEN=${token}
  kubectl --context prod-eu get pods --all-namespaces
  kubectl --context prod-eu taint nodes eu-gpu-01 dedicated-   # then find it in History, and undo it

Ctrl-C stops the demo and removes its data.`);
  const [status] = (await exited) as [number | null];
  process.exit(status ?? 0);
} catch (error) {
  console.error(`demo: ${(error as Error).message}`);
  process.exit(1);
}
