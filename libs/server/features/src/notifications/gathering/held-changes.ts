import { auditQuietAfterMs } from '@taintdeck/contract';
import { latestAttribution, type AttributionDetails } from '@taintdeck/history';
import type { Config } from '@taintdeck/platform';
import type { rows, Transaction } from '@taintdeck/store';
import { noticesOfChange, type Author } from './change-notices';
import type { Notice } from './notice';
import { batchSize } from './notice-board';

type Timings = Pick<Config['notifications'], 'auditSeconds' | 'quietSeconds'>;

/**
 * The notices of these changes that can go now. Where a cluster has an audit token, an outside change is held instead,
 * in the transaction that moves the cursor past it, until `releaseChanges` takes it.
 */
export async function noticesOrHold(
  transaction: Transaction,
  cluster: { readonly id: string; readonly name: string },
  changes: readonly rows.Change[],
  timings: Timings,
): Promise<Notice[]> {
  const told = changes.map((change) => ({ change, notices: noticesOfChange(cluster.name, change) }));
  const isOutside = ({ notices }: (typeof told)[number]): boolean => notices[0]?.type === 'change.outside';
  const waitSeconds = told.some(isOutside) ? await waitOf(transaction, cluster.id, timings) : null;
  if (waitSeconds === null) return told.flatMap(({ notices }) => notices);
  const data = told.filter(isOutside).map(({ change }) => ({
    changeId: change.id,
    cluster: cluster.name,
    until: new Date(change.at.getTime() + (canBeNamed(change) ? waitSeconds * 1000 : 0)),
  }));
  await transaction.heldChange.createMany({ data, skipDuplicates: true });
  return told.flatMap((each) => (isOutside(each) ? [] : each.notices));
}

/** Null without a token. A cluster that has sent nothing lately may be idle or not set up, so it gets a short wait. */
async function waitOf(
  transaction: Transaction,
  clusterId: string,
  { auditSeconds, quietSeconds }: Timings,
): Promise<number | null> {
  const [webhook] = await transaction.$queryRaw<{ receiving: boolean | null }[]>`
    SELECT last_event_at > now() - make_interval(secs => ${auditQuietAfterMs / 1000}) AS receiving
    FROM audit_webhooks WHERE cluster_id = ${clusterId} AND token_hash IS NOT NULL`;
  if (!webhook) return null;
  return webhook.receiving ? auditSeconds : Math.min(auditSeconds, 2 * quietSeconds);
}

/** A change that was found after a gap never gets a name for certain. */
function canBeNamed({ resourceVersion, earliestAt }: rows.Change): boolean {
  return resourceVersion !== null && earliestAt === null;
}

interface Released {
  readonly id: string;
  readonly cluster: string;
  readonly name: string | null;
  readonly details: AttributionDetails | null;
}

/**
 * Takes the changes that have their name or have waited long enough, but none before an earlier one of its object.
 * A message cannot be corrected, so a name that a later event is likely to replace does not count.
 */
export async function releaseChanges(transaction: Transaction): Promise<Notice[]> {
  const released = await transaction.$queryRaw<Released[]>`
    WITH held AS (
      SELECT h.change_id, c.sequence, a.actor_name, a.details,
        bool_and(a.actor_name IS NOT NULL OR h.until <= now()) OVER (PARTITION BY c.uid ORDER BY c.sequence) AS due
      FROM held_changes h LEFT JOIN changes c ON c.id = h.change_id
        LEFT JOIN LATERAL ${latestAttribution} a
          ON a.details -> 'uncertain' = 'false' OR a.details -> 'byTime' = 'true'
    )
    DELETE FROM held_changes h USING (SELECT * FROM held WHERE due ORDER BY sequence LIMIT ${batchSize}) taken
    WHERE h.change_id = taken.change_id
    RETURNING h.change_id AS id, h.cluster, taken.actor_name AS name, taken.details`;
  if (released.length === 0) return [];
  const byId = new Map(released.map((row) => [row.id, row]));
  const changes = await transaction.change.findMany({
    where: { id: { in: [...byId.keys()] } },
    orderBy: { sequence: 'asc' },
  });
  return changes.flatMap((change) => {
    const row = byId.get(change.id);
    return row ? noticesOfChange(row.cluster, change, authorOf(row)) : [];
  });
}

function authorOf({ name, details }: Released): Author | null {
  if (name === null || details === null) return null;
  return { name, role: details.role ?? details.kubernetesUser, uncertain: details.uncertain };
}
