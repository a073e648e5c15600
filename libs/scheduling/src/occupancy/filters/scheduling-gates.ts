import { reason } from '../../reason';
import { type Check, failsEverywhere } from '../check';
import type { IncomingPod } from '../incoming-pod';

export function isGated({ constraints }: IncomingPod): boolean {
  return Boolean(constraints.schedulingGates?.length);
}

export function schedulingGates(incoming: IncomingPod): Check[] {
  if (!isGated(incoming)) return [];
  const gates = incoming.constraints.schedulingGates?.join(', ') ?? '';
  return [failsEverywhere('SchedulingGates', reason('unfit_gated', { gates }))];
}
