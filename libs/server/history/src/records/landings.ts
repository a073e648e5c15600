import { isDedicated, taintsMissingFrom, type Taint } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import type { ChangeDraft } from './change-record';

/** For how long a node is followed after its taint was lifted, and for how many workloads. */
export const followedMs = 24 * 3_600_000;
export const mostLandings = 200;

/** In `details.landings` of a change that lifted a taint, if pods were followed after it. */
export interface LandingWindow {
  /** A pod that is found on the node counts if it was bound later than this. */
  readonly from: string;
  readonly until: string;
}

export interface LandedWorkload {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  /** Its first pod there, and when that was bound. */
  readonly pod: string;
  readonly at: string;
  /** The lifted taints that the pod does not tolerate. */
  readonly taints: readonly Taint[];
}

/** The `details` of a `landings` record, which refers to the change that lifted the taint. */
export interface LandingDetails {
  readonly workloads?: readonly LandedWorkload[];
  readonly podsUnseen?: true;
  /** The taints were back, or the node had gone. */
  readonly endedAt?: string;
}

type Lifting = Pick<ChangeDraft, 'type' | 'before' | 'after'>;

export interface StoredLift extends Lifting, Pick<ChangeDraft, 'id' | 'name' | 'uid' | 'at' | 'earliestAt'> {
  readonly window: LandingWindow;
  readonly annotations: readonly LandingDetails[];
}

/** Without taints such as `not-ready`: every pod of a node lands after those. */
export function liftedTaints({ type, before, after }: Lifting): Taint[] {
  if (type !== 'taints' && type !== 'node-recreated') return [];
  return taintsMissingFrom(before as Taint[], after as Taint[]).filter(isDedicated);
}

/** Those that are recent enough to be followed still, oldest first. */
export async function recentLifts(
  client: Transaction,
  clusterId: string,
  now: number,
): Promise<StoredLift[]> {
  type Row = Omit<StoredLift, 'at' | 'earliestAt'> & { at: Date; earliestAt: Date | null };
  const rows = await client.$queryRaw<Row[]>`
    SELECT id, name, uid, type, before, after, at, earliest_at AS "earliestAt", details -> 'landings' AS "window",
      (SELECT COALESCE(jsonb_agg(details), '[]') FROM changes WHERE refers_to = c.id AND type = 'landings') AS annotations
    FROM changes c
    WHERE cluster_id = ${clusterId} AND at > ${new Date(now - followedMs)} AND details -> 'landings' IS NOT NULL
    ORDER BY sequence`;
  return rows.map((row) => ({
    ...row,
    at: row.at.toISOString(),
    earliestAt: row.earliestAt?.toISOString() ?? null,
  }));
}
