import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { labCache, startControlPlane, type ControlPlane } from '@taintdeck/lab';
import pLimit from 'p-limit';
import { clusterTasks } from './fleet-objects';

/** Seeding 5,000 nodes takes a quarter of an hour, so each size is kept and resumed. */
export async function startSeededPlane(nodeCount: number): Promise<ControlPlane> {
  const directory = join(labCache(), `bench-${nodeCount}`);
  const marker = join(directory, 'seeded');
  const seeded = existsSync(marker);
  if (!seeded) rmSync(directory, { recursive: true, force: true });
  // Close to its limit, the API server spends half its time collecting garbage.
  process.env.GOMEMLIMIT ??= `${Math.floor(totalmem() / 2)}B`;
  const plane = await startControlPlane({ name: 'bench', controllers: false, directory });
  if (seeded) return plane;

  let created = 0;
  await pLimit(16).map(clusterTasks(nodeCount), (task) =>
    task((object) => {
      if (++created % 10_000 === 0) console.error(`Seeded ${created} objects.`);
      return plane.create(object);
    }),
  );
  writeFileSync(marker, '');
  return plane;
}
