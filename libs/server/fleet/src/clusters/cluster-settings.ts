import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { AccessLog, rightsMovedBy } from '@taintdeck/access';
import type { BodyOf, updateCluster } from '@taintdeck/contract';
import { DomainError, LiveEvents, refuseStale, type Actor } from '@taintdeck/platform';
import { validateTaints, type AdmissionSettings, type Labels } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import type { ClusterEntry } from '../directory/cluster-directory';
import { withAdminsLabels, type LabelOrigins } from '../directory/label-origins';
import { editableOf } from './cluster-views';

/** What is left out stays as it is. `labels` replaces all labels. */
export type SettingsChange = Pick<
  BodyOf<typeof updateCluster>,
  'labels' | 'poolLabel' | 'comparisonOperators' | 'admission'
>;

interface WriteOptions {
  readonly resourceVersion?: string;
  readonly details?: object;
  /** From discovery or a settings document. Without it, the labels are an admin's, and the Secret's stay. */
  readonly labelOrigins?: LabelOrigins;
}

/** The only way to change a cluster's labels and settings. Grants and approval rules select by those labels. */
@Injectable()
export class ClusterSettings {
  constructor(
    private readonly accessLog: AccessLog,
    private readonly events: LiveEvents,
  ) {}

  /** Call `LiveEvents.poke` after the commit. `details` says what else the transaction changes of the cluster. */
  async write(
    transaction: Transaction,
    actor: Actor,
    { id, name }: Pick<ClusterEntry, 'id' | 'name'>,
    change: SettingsChange,
    { resourceVersion, details, labelOrigins }: WriteOptions = {},
  ): Promise<void> {
    const { poolLabel, comparisonOperators, admission } = change;
    checkLabels(change.labels ?? {});
    if (poolLabel) checkLabels({ [poolLabel]: '' });
    // The lock that every change of rights takes.
    if (change.labels) await this.events.raise('access', null, transaction);
    // Settings change verdicts and pools, so whatever was derived from the state is out of date.
    // This also locks the lease, so that two updates take turns.
    await transaction.clusterLease.update({
      where: { clusterId: id },
      data: { revision: { increment: 1 }, nodeRevision: { increment: 1 } },
    });
    const row = await transaction.cluster.findUniqueOrThrow({ where: { id } });
    const before = row.labels as Labels;
    refuseStale(
      resourceVersion,
      editableOf(before, { ...row, admission: row.admission as AdmissionSettings }),
    );
    const origins = row.labelOrigins as LabelOrigins | null;
    const labelling =
      change.labels && origins && !labelOrigins
        ? withAdminsLabels(origins, change.labels)
        : { labels: change.labels, labelOrigins };
    const { labels } = labelling;
    const awaitsLabels = row.awaitsLabels && Object.keys(labels ?? {}).length === 0;
    await transaction.cluster.update({
      where: { id },
      data: { ...labelling, poolLabel, comparisonOperators, awaitsLabels },
    });
    if (admission) {
      await transaction.$executeRaw`
        UPDATE clusters SET admission = jsonb_strip_nulls(admission || ${JSON.stringify(admission)}::jsonb)
        WHERE id = ${id}`;
    }
    const record = (action: string, details: object): Promise<void> =>
      this.accessLog.record(actor, { action, target: name, cluster: name, details }, transaction);
    await record('cluster.changed', { labels, poolLabel, comparisonOperators, admission, ...details });
    if (labels && !isDeepStrictEqual({ ...labels }, before)) {
      const moved = await rightsMovedBy(transaction, name, before, labels, row.awaitsLabels);
      await record('cluster.relabelled', { before, after: labels, ...moved });
    }
    await this.events.raise('clusters', name, transaction);
  }
}

/** A label's key and value follow the same rules as a taint's. */
export function checkLabels(labels: Labels): void {
  for (const [key, value] of Object.entries(labels)) {
    if (validateTaints([{ key, value, effect: 'NoSchedule' }]).length > 0) {
      throw new DomainError('invalid', 'cluster_label_invalid', { key });
    }
  }
}

/** False for a cluster with no recorded node, of whose labels nothing is known. */
export async function isOnNoNode(client: Transaction, clusterId: string, label: string): Promise<boolean> {
  const [row] = await client.$queryRaw<{ carried: boolean | null }[]>`
    SELECT bool_or(data -> 'labels' ->> ${label}::text IS NOT NULL) AS carried FROM object_versions
    WHERE cluster_id = ${clusterId} AND category = 'Node' AND valid_to IS NULL`;
  return row?.carried === false;
}
