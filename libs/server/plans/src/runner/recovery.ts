import { changesBetween, decide, findTarget, shows, type Step } from '@taintdeck/planning';
import type { ClusterState } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import { facetsIn, facetTypes } from '../aftermath/recorded';
import { confirmed } from './step-writer';

export function isInDoubt({ written }: Step): boolean {
  return written?.certain === false;
}

/**
 * Of the steps whose write was cut off, those that did go through. History counts as well as the present,
 * so that a write which somebody has undone since is not made a second time.
 */
export async function provenSteps(
  client: Transaction,
  where: { readonly planId: string; readonly clusterId: string },
  state: () => ClusterState,
  steps: readonly Step[],
): Promise<Step[]> {
  const records = await client.change.findMany({
    where: { ...where, type: { in: facetTypes } },
    select: { uid: true, type: true, after: true },
    orderBy: { sequence: 'asc' },
  });
  const lastRecords = new Map(records.map((record) => [`${record.uid ?? ''} ${record.type}`, record]));
  const isRecorded = ({ uid, intent, planned }: Step): boolean => {
    const expected = changesBetween(planned.before, planned.after).map(({ type }) =>
      lastRecords.get(`${uid} ${type}`),
    );
    return (
      expected.length > 0 &&
      expected.every((record) => record && shows(intent, facetsIn(record, record.after)))
    );
  };
  const present = state();
  return steps
    .filter(
      (step) => isRecorded(step) || decide(step, findTarget(present, step.subject)).outcome === 'reached',
    )
    .map(confirmed);
}
