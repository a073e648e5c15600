import { entriesChangedBy, type Step } from '@taintdeck/planning';
import { DomainError } from '@taintdeck/platform';
import { cordonTaint } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import { readSteps } from './plan-rows';

/** Refuses steps that touch what an expiry is going to take back, since one would silently undo the other. */
export async function refuseOverlap(
  client: Transaction,
  steps: readonly Step[],
  exempt: readonly (string | null)[],
): Promise<void> {
  const nodeSteps = new Map(
    steps.flatMap((step) => (step.intent.type === 'node' ? [[step.uid, step.intent]] : [])),
  );
  if (nodeSteps.size === 0) return;
  const clusterId = { in: [...new Set(steps.map((step) => step.clusterId))] };
  const expiring = await client.plan.findMany({
    where: {
      expiryStatus: 'scheduled',
      id: { notIn: exempt.filter((id) => id !== null) },
      parts: { some: { clusterId } },
    },
    select: { id: true, expiresAt: true },
  });
  for (const { id: planId, expiresAt } of expiring) {
    for (const other of await readSteps(client, { planId, clusterId, kind: 'Node' })) {
      if (other.written === null && other.finishedAt !== null) continue;
      const shared = entriesChangedBy(other.intent).find((entry) =>
        nodeSteps
          .get(other.uid)
          ?.rights.some(({ key, effect }) => key === entry.key && effect === entry.effect),
      );
      if (!shared) continue;
      const taint = shared.key === cordonTaint.key ? 'cordon' : `${shared.key}:${shared.effect}`;
      const params = { planId, node: other.subject.name, taint, expiresAt: expiresAt?.toISOString() ?? '' };
      throw new DomainError('conflict', 'expiry_pending', params, {
        extend: `/api/v1/plans/${planId}/extend`,
      });
    }
  }
}
