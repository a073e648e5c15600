import { fieldNames, type EditableFields } from '@taintdeck/planning';
import type { Subject } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';

/** All that one plan changed in one object. */
export interface RecordedWrite {
  readonly subject: Subject;
  readonly uid: string;
  readonly before: EditableFields;
  readonly after: EditableFields;
  /** False when the edit was made while the plan's write had no answer, and nothing shows who made it. */
  readonly shown: boolean;
}

export async function recordedWrites(
  client: Transaction,
  clusterId: string,
  planId: string,
): Promise<RecordedWrite[]> {
  const plan = await client.plan.findUnique({ where: { id: planId }, select: { createdAt: true } });
  const unconfirmed = {
    at: { gte: plan?.createdAt },
    details: { path: ['unconfirmedPlanId'], equals: planId },
  };
  const records = await client.change.findMany({
    where: { clusterId, type: { in: fieldNames }, OR: [{ planId }, unconfirmed] },
    orderBy: { sequence: 'asc' },
  });
  const writes = new Map<string, RecordedWrite>();
  for (const { subjectKind: kind, namespace, name, type, ...record } of records) {
    const uid = record.uid ?? '';
    const shown = record.planId === planId;
    const known = writes.get(uid);
    if (known?.shown && !shown) continue;
    const earlier = known?.shown === shown ? known : undefined;
    writes.set(uid, {
      subject: { kind, namespace, name },
      uid,
      before: { [type]: record.before, ...earlier?.before },
      after: { ...earlier?.after, [type]: record.after },
      shown,
    });
  }
  return [...writes.values()];
}
