import { entriesChangedBy, type Plan, type Step } from '@taintdeck/planning';
import { cordonTaint, reason, type Reason } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import { readSteps } from './plan-rows';

/**
 * Says so if another plan is evacuating one of these nodes. No second one may, and no plan may touch the cordon or the
 * taint that keeps it empty.
 * @param onlyOut Leaves out the nodes whose turn has not come, so that two runs never wait for each other.
 */
export async function holderOf(
  client: Transaction,
  { id, method }: Pick<Plan, 'id' | 'method'>,
  steps: readonly Step[],
  { onlyOut = false } = {},
): Promise<Reason | null> {
  const evacuations = await client.plan.findMany({
    where: {
      id: { not: id },
      status: { in: ['applying', 'paused'] },
      method: { path: ['strategy'], equals: 'evacuate' },
    },
    select: { id: true },
  });
  const intents = new Map(steps.map(({ clusterId, uid, intent }) => [`${clusterId} ${uid}`, intent]));
  const evacuates = method.strategy === 'evacuate';
  for (const { id: planId } of evacuations) {
    for (const other of await readSteps(client, { planId, finishedAt: null, kind: 'Node' })) {
      const intent = intents.get(`${other.clusterId} ${other.uid}`);
      if (intent?.type !== 'node' || (other.phase === 'waiting' && (onlyOut || !evacuates))) continue;
      const touches = entriesChangedBy(other.intent).some(({ key }) =>
        key === cordonTaint.key ? intent.cordon !== null : intent.keys.includes(key),
      );
      if (evacuates || touches) return reason('node_held', { planId, node: other.subject.name });
    }
  }
  return null;
}
