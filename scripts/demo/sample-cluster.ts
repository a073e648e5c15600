import { seedCluster, startControlPlane, startKubelets, type ControlPlane } from '@taintdeck/lab';
import type { SampleCluster } from '@taintdeck/manifests';

export async function startSampleCluster(
  { name, objects }: SampleCluster,
  apiServerFlags?: readonly string[],
): Promise<ControlPlane> {
  const plane = await startControlPlane({ name, apiServerFlags });
  await seedCluster(plane, objects);
  startKubelets(plane, 1000);
  console.error(`${name} is ready.`);
  return plane;
}
