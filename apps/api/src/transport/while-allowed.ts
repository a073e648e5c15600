import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Operation } from '@taintdeck/contract';
import { DomainError, type Caller, type Download } from '@taintdeck/platform';

const recheckMs = 1000;

/**
 * Passes events on until the caller's rights change, then throws. The source must end when `ended` is aborted.
 * Rights are read once for each batch, because a busy fleet raises hundreds of events a second.
 */
export async function* whileAllowed(
  operation: Operation,
  batches: AsyncIterable<readonly unknown[]>,
  caller: Caller,
  ended: AbortController,
): AsyncGenerator {
  let checking: Promise<void> | null = null;
  const check = (): Promise<void> =>
    (checking ??= requireUnchanged(caller)
      .catch((cause: unknown) => ended.abort({ cause }))
      .finally(() => (checking = null)));
  const timer = setInterval(() => void check(), recheckMs);
  try {
    for await (const events of batches) {
      await check();
      if (ended.signal.aborted) break;
      yield* events.map((event) => operation.output.parse(event));
    }
    const { cause } = (ended.signal.reason ?? {}) as { cause?: Error };
    if (cause) throw cause;
  } finally {
    clearInterval(timer);
    ended.abort();
  }
}

/** A reader can draw a download out for hours, so it too ends with the right to it. Others are served between chunks. */
export async function* chunksWhileAllowed({ chunks }: Download, caller: Caller): AsyncGenerator<string> {
  let checkedAt = Date.now();
  for await (const chunk of chunks) {
    if (Date.now() - checkedAt > recheckMs) {
      await requireUnchanged(caller);
      checkedAt = Date.now();
    }
    yield chunk;
    await nextTurn();
  }
}

async function requireUnchanged(caller: Caller): Promise<void> {
  if (!(await caller.unchanged())) throw new DomainError('unauthenticated', 'access_changed');
}
