import { setImmediate as nextTurn } from 'node:timers/promises';

/** A request needs a dozen turns of the event loop, and waits for a slice in each. */
const sliceMs = 1;

/** Runs long work to its end, and lets the event loop turn meanwhile. */
export async function inSlices<Result>(
  steps: Generator<void, Result>,
): Promise<{ result: Result; spentMs: number }> {
  for (let spentMs = 0; ;) {
    const began = performance.now();
    let step = steps.next();
    while (!step.done && performance.now() - began < sliceMs) step = steps.next();
    spentMs += performance.now() - began;
    if (step.done) return { result: step.value, spentMs };
    await nextTurn();
  }
}
