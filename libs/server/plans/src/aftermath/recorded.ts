import { fieldNames, shows, type EditableFields, type Plan, type Step } from '@taintdeck/planning';
import { reason, type Reason } from '@taintdeck/scheduling';
import type { rows, Transaction } from '@taintdeck/store';
import type { EvictedPod, ClusterPlan } from '../store/plan-model';

/** Long enough for a Flux or Argo CD reconcile; a later edit is somebody's new decision. */
const undoneWithinMs = 15 * 60_000;

function fieldsIn({ type }: Pick<rows.Change, 'type'>, side: unknown): EditableFields {
  return { [type]: side };
}

/** The applied steps, by position, that history shows to have been undone from outside soon after. */
export async function undoneSteps(
  client: Transaction,
  plan: Plan,
  steps: readonly Step[],
  now: Date,
): Promise<Map<number, Reason>> {
  const applied = new Map(steps.filter(({ status }) => status === 'applied').map((step) => [step.uid, step]));
  const undone = new Map<number, Reason>();
  if (applied.size === 0) return undone;
  const until = new Date((plan.finishedAt ?? now).getTime() + undoneWithinMs);
  const changes = await client.change.findMany({
    where: {
      clusterId: { in: [...new Set(steps.map(({ clusterId }) => clusterId))] },
      uid: { in: [...applied.keys()] },
      at: { gte: plan.createdAt, lte: until },
      type: { in: fieldNames },
    },
    select: { uid: true, type: true, before: true, after: true, at: true, planId: true, fieldManager: true },
    orderBy: { sequence: 'asc' },
  });
  const writtenAt = new Map<Step, number>();
  for (const change of changes) {
    const step = applied.get(change.uid ?? '');
    if (!step) continue;
    if (change.planId === plan.id) writtenAt.set(step, change.at.getTime());
    const soonAfter = change.at.getTime() - (writtenAt.get(step) ?? -Infinity) <= undoneWithinMs;
    const [held, holds] = [change.before, change.after].map((side) =>
      shows(step.intent, fieldsIn(change, side)),
    );
    if (!held && holds) undone.delete(step.position);
    if (held && !holds && soonAfter && change.planId === null) {
      undone.set(step.position, reason('step_undone', { manager: change.fieldManager ?? 'unknown' }));
    }
  }
  return undone;
}

/** The pods that a plan did get deleted, by cluster id. */
export async function evictedPods(
  client: Transaction,
  plan: Plan,
  clusterPlans: readonly ClusterPlan[],
): Promise<Map<string, EvictedPod[]>> {
  const records =
    plan.appliedAt === null
      ? []
      : await client.change.findMany({
          where: { planId: plan.id, type: 'evictions' },
          select: { clusterId: true, details: true },
        });
  return new Map(
    clusterPlans.map(({ clusterId, drain }) => {
      const recorded = records
        .filter((record) => record.clusterId === clusterId)
        .flatMap(({ details }) => (details as unknown as { pods: EvictedPod[] }).pods);
      return [
        clusterId,
        [...new Map([...recorded, ...(drain?.moved ?? [])].map((pod) => [pod.uid, pod])).values()],
      ];
    }),
  );
}
