import { randomUUID } from 'node:crypto';
import { directly, waveCountOf } from '@taintdeck/planning';
import { DomainError } from '@taintdeck/platform';
import type { Contents, StoredPlan } from '../store/plan-model';

export type PlanFields = Pick<StoredPlan, 'reason' | 'origin' | 'author'> & Partial<StoredPlan>;

export function newPlan({ steps }: Contents, fields: PlanFields): StoredPlan {
  const now = new Date();
  return {
    id: randomUUID(),
    status: fields.approvalReasons?.length ? 'awaiting_approval' : 'planned',
    sourcePlanId: null,
    sourceChangeId: null,
    input: null,
    method: directly,
    appliedBy: null,
    approval: null,
    approvalReasons: [],
    outcome: null,
    wave: 0,
    waveCount: waveCountOf(steps),
    nextWaveAt: null,
    expiresAt: null,
    expiryStatus: fields.expiresAt ? 'unarmed' : null,
    expiryPlanId: null,
    createdAt: now,
    updatedAt: now,
    appliedAt: null,
    finishedAt: null,
    ...fields,
  };
}

export function futureInstant(text: string): Date {
  const instant = new Date(text);
  if (instant.getTime() <= Date.now()) throw new DomainError('invalid', 'expiry_in_past');
  // An offset can carry the last day of 9999 into a year that RFC 3339 cannot write.
  return new Date(Math.min(instant.getTime(), Date.UTC(9999, 11, 31, 23, 59, 59)));
}
