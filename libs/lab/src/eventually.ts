import { setTimeout as sleep } from 'node:timers/promises';

export interface EventuallyOptions {
  readonly timeoutMs?: number;
  readonly intervalMs?: number;
  /** What is awaited, for the failure message. */
  readonly what?: string;
}

type Truthy<Result> = Exclude<Result, false | null | undefined | 0 | ''>;

/** Jest's count for the running test. Scripts use the lab too, and have no `expect`. */
function assertionCount(): number {
  const { expect } = globalThis as { expect?: { getState(): { assertionCalls: number } } };
  return expect?.getState().assertionCalls ?? 0;
}

/**
 * Repeats a check until it returns a truthy value, and gives that value. A block of `expect`s needs to return
 * nothing; any other `undefined`, such as that of a `find` that found nothing, is waited out like `false`.
 */
export async function eventually<Result>(
  check: () => Result | Promise<Result>,
  { timeoutMs = 60_000, intervalMs = 25, what }: EventuallyOptions = {},
): Promise<Truthy<Result>> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = intervalMs; ; pause = Math.min(pause * 1.2, intervalMs * 8)) {
    try {
      const assertionsBefore = assertionCount();
      const result = await check();
      if (result || (result === undefined && assertionCount() > assertionsBefore))
        return result as Truthy<Result>;
      throw new Error(`Still ${String(result)} after ${timeoutMs} ms: ${what ?? check.toString()}`);
    } catch (error) {
      if (Date.now() >= deadline) throw error;
    }
    await sleep(pause);
  }
}
