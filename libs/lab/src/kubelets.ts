import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiClient, KubeObject } from './api-client';

const running = {
  status: {
    phase: 'Running',
    conditions: ['Initialized', 'ContainersReady', 'Ready'].map((type) => ({ type, status: 'True' })),
  },
};

/** Marks the given pods Running and Ready, or, given none, every pod that is bound and still Pending. */
export async function markRunning(plane: ApiClient, ...pods: KubeObject[]): Promise<void> {
  const waiting = '/api/v1/pods?fieldSelector=status.phase%3DPending,spec.nodeName!%3D';
  const targets = pods.length > 0 ? pods : ((await plane.get(waiting)).items ?? []);
  const options = { contentType: 'application/strategic-merge-patch+json' };
  await Promise.all(
    targets.map(async ({ metadata: { namespace = 'default', name = '' } }) => {
      const path = `/api/v1/namespaces/${namespace}/pods/${name}/status`;
      const { status } = await plane.request('PATCH', path, running, options);
      const goneMeanwhile = status === 404 && pods.length === 0;
      if (status >= 300 && !goneMeanwhile) throw new Error(`PATCH ${path} answered ${status}`);
    }),
  );
}

/** Does the one thing that tests need of kubelets: bound pods become Running and Ready. */
export function startKubelets(plane: ApiClient, intervalMs = 300): { stop(): Promise<void> } {
  const stopping = new AbortController();
  const { signal } = stopping;
  const loop = async (): Promise<void> => {
    while (!signal.aborted) {
      // Like a real kubelet, it outlasts a restart of the API server.
      await markRunning(plane).catch(() => undefined);
      await sleep(intervalMs, undefined, { signal, ref: false }).catch(() => undefined);
    }
  };
  const finished = loop();
  return {
    stop() {
      stopping.abort();
      return finished;
    },
  };
}
