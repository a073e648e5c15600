import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiClient, KubeObject } from './api-client';

const boundAndPending = '/api/v1/pods?fieldSelector=status.phase%3DPending,spec.nodeName!%3D';

const running = {
  status: {
    phase: 'Running',
    conditions: ['Initialized', 'ContainersReady', 'Ready'].map((type) => ({ type, status: 'True' })),
  },
};

/** Marks the given pods Running and Ready, or, given none, every pod that is bound and still Pending. */
export async function markRunning(plane: ApiClient, ...pods: KubeObject[]): Promise<void> {
  const targets = pods.length > 0 ? pods : ((await plane.get(boundAndPending)).items ?? []);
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

/** Does the one thing that tests need of kubelets: bound pods become Running and Ready, `startMs` after they are bound. */
export function startKubelets(plane: ApiClient, intervalMs = 300, startMs = 0): { stop(): Promise<void> } {
  const firstSeen = new Map<unknown, number>();
  const round = async (): Promise<void> => {
    const now = performance.now();
    const pods = (await plane.get(boundAndPending)).items ?? [];
    for (const { metadata } of pods) if (!firstSeen.has(metadata.uid)) firstSeen.set(metadata.uid, now);
    const started = pods.filter(({ metadata }) => now - (firstSeen.get(metadata.uid) ?? now) >= startMs);
    await Promise.allSettled(started.map((pod) => markRunning(plane, pod)));
  };
  const stopping = new AbortController();
  const { signal } = stopping;
  const loop = async (): Promise<void> => {
    while (!signal.aborted) {
      // Like a real kubelet, it outlasts a restart of the API server.
      await round().catch(() => undefined);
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
