import { directly, phaseOf, type Step } from '@taintdeck/planning';
import { reason, type ClusterImpact, type ClusterState } from '@taintdeck/scheduling';
import { warning } from '../drafting/draft';
import type { Warning } from '../store/plan-model';
import { causedHarm } from './caused-harm';
import { impactOfSteps } from './edit-of';

/**
 * The impact is that of the end state, but tolerations are written before taints are added. A node that swaps one
 * NoExecute taint for another has the old one until then, and pods that no longer tolerate it would go unannounced.
 */
export async function midwayBlockers(
  state: ClusterState,
  steps: readonly Step[],
  atEnd: ClusterImpact,
): Promise<Warning[]> {
  const early = steps.filter(({ intent }) => phaseOf(intent) !== 'restrict');
  if (early.length === steps.length || early.every(({ intent }) => intent.type === 'node')) return [];
  const announced = new Set(atEnd.evictions.map(({ uid }) => uid));
  const { evictions } = causedHarm(await impactOfSteps(state, early, directly));
  const unannounced = evictions.filter(({ uid }) => !announced.has(uid));
  return [...new Set(unannounced.map(({ taint }) => taint))].map((taint) =>
    warning('error', null, reason('plan_evicts_midway', { taint })),
  );
}
