import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createApiClient } from './api-client';
import { adminToken, type ControlPlane } from './control-plane';
import { startDaemon } from './daemon';
import { freePort } from './free-port';
import { findPrograms } from './programs';

export interface Scheduler {
  /** Reads its metrics. The answer adds up the series of that name whose labels hold the given text. */
  metrics(): Promise<(name: string, label?: string) => number>;
  stop(): Promise<void>;
}

/**
 * A kube-scheduler for a plane that runs none, with further fields of its KubeSchedulerConfiguration.
 * It reads the whole cluster before it tries a pod, so it knows all that was written before this call.
 */
export async function startScheduler(plane: ControlPlane, configuration: object = {}): Promise<Scheduler> {
  const programs = await findPrograms('kubernetes');
  const [port, path] = [await freePort(), join(plane.directory, 'scheduler.json')];
  const certificate = join(plane.directory, 'certs', 'apiserver');
  const settings = {
    apiVersion: 'kubescheduler.config.k8s.io/v1',
    kind: 'KubeSchedulerConfiguration',
    clientConnection: { kubeconfig: plane.kubeconfigPath, qps: 500, burst: 1000 },
    leaderElection: { leaderElect: false },
    ...configuration,
  };
  writeFileSync(path, JSON.stringify(settings));
  const flags = [
    `--config=${path}`,
    '--bind-address=127.0.0.1',
    `--secure-port=${port}`,
    `--tls-cert-file=${certificate}.crt`,
    `--tls-private-key-file=${certificate}.key`,
    '--authorization-always-allow-paths=/healthz,/metrics',
  ];
  const logPath = join(plane.directory, 'kube-scheduler.log');
  const daemon = startDaemon(programs['kube-scheduler'], flags, { logPath });
  const ca = readFileSync(`${certificate}.crt`, 'utf8');
  const client = createApiClient(`https://127.0.0.1:${port}`, ca, adminToken);
  await daemon.ready(async () => (await client.request('GET', '/healthz')).status === 200);
  return {
    async metrics() {
      const lines = ((await client.get('/metrics')) as unknown as string).split('\n');
      return (name, label = '') =>
        lines
          .filter((line) => line.split(/[{ ]/, 1)[0] === name && line.includes(label))
          .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
    },
    stop() {
      client.close();
      return daemon.stop();
    },
  };
}
