import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlPlane, Taintdeck } from '@taintdeck/lab';
import { relabelNode, startChurn } from './churn';
import { nodeName, serviceOf } from './fleet-objects';
import { report } from './report';
import { cluster } from './server-probe';
import { percentile, repeat } from './timing';
import { signInViewer } from './viewer';

export const fleetPages = [
  'clusters',
  'nodes',
  'pools',
  'taint-keys',
  'history/entries',
  'findings',
  'plans',
];

/** What each screen reads first. Every round asks about another node and workload. */
function pagesOf(round: number, nodeCount: number): Record<string, string> {
  const node = nodeName((round * 37) % nodeCount);
  const workload = new URLSearchParams(serviceOf((round * 7) % nodeCount)).toString();
  const within = `/api/v1/clusters/${cluster}`;
  return {
    'Baseline: a request that does nothing': '/healthz',
    matrix: `${within}/matrix`,
    'matrix, only problems': `${within}/matrix?problems=true`,
    'matrix, now': `${within}/matrix/now`,
    node: `${within}/nodes/${node}`,
    'node, its candidates': `${within}/nodes/${node}/candidates`,
    workload: `${within}/workload?${workload}`,
    'workload, its room': `${within}/workload/room?${workload}`,
    explanation: `${within}/explain?${workload}&node=${node}`,
    "a taint's tolerators": '/api/v1/taint-keys/workloads?key=dedicated',
    search: `/api/v1/search?q=service-${round}`,
    ...Object.fromEntries(fleetPages.map((page) => [page, `/api/v1/${page}`])),
  };
}

/** Under 100 pod events a second. A change of a node voids what was worked out from the nodes, so it is timed apart. */
export async function measurePages(plane: ControlPlane, server: Taintdeck, nodeCount: number): Promise<void> {
  const read = await signInViewer(server);
  const churn = await startChurn(plane, nodeCount, 100);
  for (const page of Object.keys(pagesOf(0, nodeCount))) {
    const p95 = async (before: () => Promise<unknown>): Promise<number> => {
      const times = await repeat(40, async (round) => {
        await before();
        await sleep(100);
        return read(pagesOf(round, nodeCount)[page] ?? '');
      });
      return percentile(times, 0.95);
    };
    report(`${page}, p95`, await p95(() => Promise.resolve()), 'ms', 150);
    report('  just after a node has changed', await p95(() => relabelNode(plane)), 'ms', 150);
  }
  report('Pod events a second that the lab kept up', await churn.stop(), '');
}
