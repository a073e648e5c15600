import { namedActor } from '@taintdeck/contract';
import { peopleOf, type AttributedPlan, type People } from '@taintdeck/history';
import type { rows, Transaction } from '@taintdeck/store';

/** By the id of the change. Release 0.1.0 recorded names alone, so the rest comes from plans and the access log. */
export async function readPeople(
  client: Transaction,
  records: readonly rows.Change[],
): Promise<Map<string, People>> {
  const people = new Map<string, People>();
  const released: rows.Change[] = [];
  for (const record of records) {
    const details = record.details as Partial<People> | null;
    if (details?.actor) people.set(record.id, { ...details, actor: details.actor });
    else if (record.actorId !== null) released.push(record);
  }
  if (released.length === 0) return people;
  const plans = (await client.plan.findMany({
    where: { id: { in: released.flatMap(({ planId }) => planId ?? []) } },
    select: { id: true, reason: true, author: true, appliedBy: true, approval: true },
  })) as unknown as AttributedPlan[];
  const owners = new Map<string | null, string | undefined>();
  for (const person of plans.map(({ author, appliedBy }) => appliedBy ?? author))
    owners.set(person.id, person.owner);
  for (const { actorType, actorId } of released) {
    if (actorType !== 'token' || actorId === null || owners.has(actorId)) continue;
    const entry = await client.accessEntry.findFirst({ where: { actorId }, select: { actorOwner: true } });
    owners.set(actorId, entry?.actorOwner ?? undefined);
  }
  for (const { id, planId, actorType: type, actorId, actorName, approver } of released) {
    const plan = plans.find((one) => one.id === planId);
    const { author, approvedBy } = plan ? peopleOf(plan) : {};
    const actor = namedActor({ type, name: actorName ?? '', owner: owners.get(actorId) });
    people.set(id, { actor, author, approvedBy: approver === null ? undefined : approvedBy });
  }
  return people;
}
