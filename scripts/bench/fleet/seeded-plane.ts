import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import {
  eventually,
  labCache,
  markRunning,
  pathOf,
  startControlPlane,
  type ControlPlane,
  type KubeObject,
} from '@taintdeck/lab';
import pLimit from 'p-limit';
import { clusterTasks, isEmptied, layoutVersion } from './fleet-objects';

const directoryOf = (nodeCount: number): string => join(labCache(), `bench-${nodeCount}-v${layoutVersion}`);

/** Seeding 5,000 nodes takes about 20 minutes, so each size is kept and resumed. */
export async function startSeededPlane(nodeCount: number): Promise<ControlPlane> {
  // Close to its limit, the API server spends half its time collecting garbage.
  process.env.GOMEMLIMIT ??= `${Math.floor(totalmem() / 2)}B`;
  await seed(nodeCount);
  return startControlPlane({ name: 'bench', controllers: false, directory: directoryOf(nodeCount) });
}

/** Goes on from where an interrupted run stopped. */
export async function seed(nodeCount: number): Promise<void> {
  const directory = directoryOf(nodeCount);
  const [marker, progress] = [join(directory, 'seeded'), join(directory, 'finished-tasks')];
  if (existsSync(marker)) return;
  const finished = new Set(existsSync(progress) ? readFileSync(progress, 'utf8').split('\n') : []);
  const apiServerFlags = ['--watch-cache=false', '--enable-priority-and-fairness=false'];
  const plane = await startControlPlane({ controllers: false, directory, apiServerFlags });
  const tasks = clusterTasks(nodeCount);
  await pLimit(16).map(tasks, async (task, index) => {
    if (finished.has(String(index))) return;
    await task((object) => eventually(() => createOnce(plane, object), { timeoutMs: 600_000 }));
    appendFileSync(progress, `${index}\n`);
    if (index % 1000 === 999) console.error(`Seeded ${index + 1} of ${tasks.length} groups of objects.`);
  });
  await plane.stop();
  writeFileSync(marker, '');
}

async function createOnce(plane: ControlPlane, object: KubeObject): Promise<KubeObject> {
  const stored = await plane.create(object).catch((error: unknown) => {
    if (!String(error).includes('answered 409')) throw error;
    return plane.get(pathOf(object));
  });
  // A status is a second write, so only the pods whose readiness the measured plan reads get one.
  if (isEmptied(object)) await markRunning(plane, stored);
  return stored;
}
