import { assess, type Assessment, type PlannedEdit } from '@taintdeck/planning';
import { inSlices } from '@taintdeck/platform';
import type { ClusterState } from '@taintdeck/scheduling';
import { Histogram } from 'prom-client';

export const impactDuration = new Histogram({
  name: 'taintdeck_impact_duration_seconds',
  help: 'Time to compute what a plan would do to one cluster.',
  buckets: [0.01, 0.05, 0.25, 1, 5],
  registers: [],
});

/** In slices, so that the simulation holds up no other request. */
export async function assessInSlices(state: ClusterState, edit: PlannedEdit): Promise<Assessment> {
  const { result, spentMs } = await inSlices(assess(state, edit));
  impactDuration.observe(spentMs / 1000);
  return result;
}
