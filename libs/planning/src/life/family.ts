import type { Plan } from '../plan/plan';
import type { LoadedPlan } from './events';

export type Related = Plan & Pick<LoadedPlan, 'family'>;

/** A revert whose source has run again since, and so may have written more than it undoes. */
export function sourceRanAgain({ origin, sourcePlanId, createdAt, family }: Related): boolean {
  const source = family.find(({ id }) => id === sourcePlanId);
  return origin === 'revert' && !!source && (source.finishedAt === null || source.finishedAt > createdAt);
}

/** The revert or the expiry that has undone all that it could, unless that has been reverted in turn. */
export function revertedBy({ id, finishedAt, family }: Related): Plan | undefined {
  return family.find(
    (other) =>
      other.sourcePlanId === id &&
      isReversal(other) &&
      other.status === 'applied' &&
      finishedAt !== null &&
      finishedAt <= other.createdAt &&
      !revertedBy({ ...other, family }),
  );
}

export function isReversal({ origin }: Plan): boolean {
  return origin === 'revert' || origin === 'expiry';
}

export function isBeingReverted({ id, family }: Related): boolean {
  return family.some(
    ({ sourcePlanId, origin, status }) => sourcePlanId === id && origin === 'revert' && status === 'applying',
  );
}

export function reversalOf({ expiryPlanId, family }: Related): Plan | undefined {
  return family.find(({ id }) => id === expiryPlanId);
}

/** The other runs of its request, whose expiries would lift early what this plan asks for. */
export function outlasted({ expiresAt, family }: Related): Plan[] {
  return family.filter(
    (other) =>
      other.expiryStatus === 'scheduled' && expiresAt && other.expiresAt && other.expiresAt < expiresAt,
  );
}
