import { KubeError } from '../connection/kube-error';
import type { KindAuditor } from './kind-auditor';
import { asKubeError, pause } from './waiting';

const patienceSeconds = 3;

/**
 * Listing every supporting kind would double the requests of a preview, and a large one takes a second to prove
 * quiet. So only those in doubt are brought up to date, and one that fails or dawdles is unknown until it is read.
 */
export async function catchUpSupporting(
  kinds: readonly KindAuditor[],
  { watchesLag, signal }: { readonly watchesLag: boolean; readonly signal: AbortSignal },
): Promise<void> {
  const doubted = kinds.filter(({ stream }) => !stream.gap && (watchesLag || !stream.inStep));
  if (doubted.length === 0) return;
  const waiting = new AbortController();
  const timeUp = pause(patienceSeconds, waiting.signal).then(
    () => new KubeError('kube_kind_slow', { seconds: patienceSeconds }),
  );
  await Promise.all(
    doubted.map(async (kind) => {
      const failure = await Promise.race([kind.catchUp(signal).then(() => null, asKubeError), timeUp]);
      if (failure && !signal.aborted) kind.stream.distrust(failure);
    }),
  );
  waiting.abort();
  signal.throwIfAborted();
}
