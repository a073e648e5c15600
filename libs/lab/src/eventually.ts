import { setTimeout as sleep } from 'node:timers/promises';

export interface EventuallyOptions {
  readonly timeoutMs?: number;
  readonly intervalMs?: number;
  /** What is awaited, for the failure message. */
  readonly what?: string;
}

/**
 * Repeats a check while it throws or returns false or null, and gives its last result.
 * `undefined` passes, so that a block of assertions is a check: write `list.find(…) ?? null`.
 */
export async function eventually<Result>(
  check: () => Result | Promise<Result>,
  { timeoutMs = 60_000, intervalMs = 50, what }: EventuallyOptions = {},
): Promise<Exclude<Result, false | null>> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = intervalMs; ; pause = Math.min(pause * 1.2, intervalMs * 6)) {
    try {
      const result = await check();
      if (result !== false && result !== null) return result as Exclude<Result, false | null>;
      throw new Error(`Still waiting after ${timeoutMs} ms for: ${what ?? check.toString()}`);
    } catch (error) {
      if (Date.now() >= deadline) throw error;
    }
    await sleep(pause);
  }
}
