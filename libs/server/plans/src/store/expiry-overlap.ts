import { entriesChangedBy, type Plan, type Step } from '@taintdeck/planning';
import { DomainError } from '@taintdeck/platform';
import { cordonTaint, reason, type Reason } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import { readSteps } from './plan-rows';

/** Steps must not touch what another request's expiry is going to take back: one would silently undo the other. */
export async function overlapOf(
  client: Transaction,
  steps: readonly Step[],
  family: readonly Plan[],
): Promise<Reason | null> {
  const nodeSteps = new Map(
    steps.flatMap(({ uid, intent }) =>
      intent.type === 'node' ? [[uid, [...intent.rights, ...(intent.cordon ? [cordonTaint] : [])]]] : [],
    ),
  );
  if (nodeSteps.size === 0) return null;
  const clusterId = { in: [...new Set(steps.map((step) => step.clusterId))] };
  const expiring = await client.$queryRaw<{ id: string; expiresAt: Date }[]>`
    SELECT p.id, p.expires_at AS "expiresAt" FROM plans p LEFT JOIN plans r ON r.id = p.expiry_plan_id
    WHERE (p.expiry_status = 'scheduled' OR (p.expiry_status = 'started' AND r.status = 'applying'))
      AND p.id <> ALL (${family.map(({ id }) => id)}::text[])`;
  for (const { id: planId, expiresAt } of expiring) {
    for (const other of await readSteps(client, { planId, clusterId, kind: 'Node' })) {
      if (other.written === null && other.finishedAt !== null) continue;
      const shared = entriesChangedBy(other.intent).find((entry) =>
        nodeSteps.get(other.uid)?.some(({ key, effect }) => key === entry.key && effect === entry.effect),
      );
      if (!shared) continue;
      const taint = shared.key === cordonTaint.key ? 'cordon' : `${shared.key}:${shared.effect}`;
      return reason('expiry_pending', {
        planId,
        node: other.subject.name,
        taint,
        expiresAt: expiresAt.toISOString(),
      });
    }
  }
  return null;
}

export function overlapError(overlap: Reason): DomainError {
  return new DomainError(
    'conflict',
    overlap,
    {},
    { extend: `/api/v1/plans/${overlap.params.planId}/extend` },
  );
}
