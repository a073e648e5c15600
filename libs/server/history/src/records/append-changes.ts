import { storableJson, type Transaction } from '@taintdeck/store';
import { hashOf, type ChangeDraft } from './change-record';

export interface ChainHead {
  readonly leaseEpoch: number;
  readonly sequence: number;
  readonly hash: string;
  readonly lastBatch: string | null;
}

/** Locks the cluster's lease row until the transaction ends, so that sequences commit in order. */
export async function lockChain(transaction: Transaction, clusterId: string): Promise<ChainHead> {
  const [head] = await transaction.$queryRaw<ChainHead[]>`
    SELECT fence AS "leaseEpoch", sequence::float8, head_hash AS hash, last_batch AS "lastBatch"
    FROM cluster_leases WHERE cluster_id = ${clusterId} FOR UPDATE`;
  if (!head) throw new Error(`Cluster ${clusterId} has no lease row.`);
  return head;
}

/** `head` is what `lockChain` gave in this transaction; append once for each lock. */
export async function appendChanges(
  transaction: Transaction,
  clusterId: string,
  head: ChainHead,
  drafts: readonly ChangeDraft[],
): Promise<void> {
  if (drafts.length === 0) return;
  let { sequence, hash } = head;
  // What is hashed must be what Postgres will give back.
  const records = (JSON.parse(storableJson(drafts)) as ChangeDraft[]).map((draft) => {
    const record = { ...draft, clusterId, sequence: ++sequence };
    hash = hashOf(hash, record);
    return { ...record, hash };
  });
  await transaction.$executeRaw`
    WITH head AS (
      UPDATE cluster_leases SET sequence = ${sequence}, head_hash = ${hash} WHERE cluster_id = ${clusterId}
    )
    INSERT INTO changes (id, cluster_id, sequence, type, subject_kind, namespace, name, uid, resource_version, pool,
      before, after, keys, effects, earliest_at, at, actor_type, actor_id, actor_name, field_manager, plan_id, reason,
      approver, details, refers_to, hash)
    SELECT * FROM jsonb_to_recordset(${JSON.stringify(records)}::jsonb) AS record (
      id text, "clusterId" text, sequence bigint, type text, "subjectKind" text, namespace text, name text, uid text,
      "resourceVersion" text, pool text, before jsonb, after jsonb, keys text[], effects text[],
      "earliestAt" timestamptz, at timestamptz, "actorType" text, "actorId" text, "actorName" text,
      "fieldManager" text, "planId" text, reason text, approver text, details jsonb, "refersTo" text, hash text)`;
}
