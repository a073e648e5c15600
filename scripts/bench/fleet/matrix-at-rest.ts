import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench, Figures } from './bench-context';
import { startChurn } from './churn';
import { confine } from './machine';
import { median, repeat } from './timing';
import { signInViewer } from './viewer';

const matrix = '/api/v1/clusters/bench/matrix';
/** The first page, and that of the namespace whose pods churn. */
export const matrixPages = { firstPage: matrix, churnedPage: `${matrix}?namespace=team-0` };
/** A request that does nothing shows how much of a difference is the machine's. */
const paths = { ...matrixPages, emptyRequest: '/healthz' };

/** Reads the matrix at rest and under pod churn in turn, so that a drift of the machine hits both alike. */
export async function compareMatrixAtRest({ plane, server, nodeCount }: Bench): Promise<Figures> {
  const asViewer = await signInViewer(server);
  const times = new Map<string, number[]>();
  const read = (condition: string): Promise<unknown> =>
    repeat(50, async () => {
      for (const [page, path] of Object.entries(paths)) {
        const name = `${page}${condition}Ms`;
        times.set(name, [...(times.get(name) ?? []), await asViewer(path)]);
        await sleep(35);
      }
    });
  await read('AtRest');
  times.clear();
  await repeat(3, async () => {
    await read('AtRest');
    const churn = await startChurn(plane, nodeCount, 100);
    const free = confine([...plane.processGroups(), churn.pid]);
    await read('InChurn');
    free();
    await churn.stop();
    await sleep(1000);
  });
  return Object.fromEntries([...times].map(([name, values]) => [name, median(values)]));
}
