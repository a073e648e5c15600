import { setTimeout as sleep } from 'node:timers/promises';
import { KubeError } from '../connection/kube-error';

/** Ends early, and quietly, when the signal aborts. */
export async function pause(seconds: number, signal: AbortSignal): Promise<void> {
  await sleep(Math.min(seconds * 1000, 2 ** 31 - 1), null, { signal }).catch(() => null);
}

/** Doubles from a quarter of a second, with jitter so that many clients do not return together. */
export function backoffSeconds(failures: number, longest: number): number {
  return Math.min(0.25 * 2 ** (failures - 1), longest) * (0.75 + Math.random() * 0.25);
}

/** Stops waiting for work that cannot itself be cancelled. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abandon = (): void => reject(asKubeError(signal.reason));
    if (signal.aborted) abandon();
    signal.addEventListener('abort', abandon, { once: true });
    work.finally(() => signal.removeEventListener('abort', abandon)).then(resolve, reject);
  });
}

/** The transport throws only KubeError, so anything else came from the listener. */
export function asKubeError(error: unknown): KubeError {
  if (error instanceof KubeError) return error;
  return new KubeError('kube_listener_failed', {
    message: error instanceof Error ? error.message : String(error),
  });
}
