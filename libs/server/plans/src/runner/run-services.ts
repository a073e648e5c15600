import type { ClusterSession } from '@taintdeck/fleet';
import { DomainError, type Clock } from '@taintdeck/platform';
import type { Database } from '@taintdeck/store';
import type { PlanLife } from '../life/plan-life';
import type { Recovery } from '../life/recovery';
import type { PlanStore } from '../store/plan-store';

export interface RunServices {
  readonly database: Database;
  readonly store: PlanStore;
  readonly life: PlanLife;
  readonly recovery: Recovery;
  readonly clock: Clock;
  readonly session: ClusterSession;
}

/** Throws what keeps the cluster's state from being that recent. */
export async function catchUp(session: ClusterSession, maxAge = 0): Promise<void> {
  const { fault } = await session.snapshot({ maxAge });
  if (fault) throw new DomainError('conflict', fault);
}
