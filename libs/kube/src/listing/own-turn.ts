import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';

export const itemsPerTurn = 100;

const inLine = pLimit(1);

/** Runs a piece of work in a turn of the event loop that no other piece shares, so that requests get in between. */
export function inOwnTurn<Result>(work: () => Result): Promise<Result> {
  return inLine(async () => {
    await nextTurn();
    return work();
  });
}
