import { Injectable } from '@nestjs/common';
import { AccessLog } from '@taintdeck/access';
import { change, describeChange, exportChanges, type Change } from '@taintdeck/contract';
import { Fleet } from '@taintdeck/fleet';
import {
  DomainError,
  exportFile,
  Handles,
  type Call,
  type Columns,
  type Download,
} from '@taintdeck/platform';
import { subjectKey } from '@taintdeck/scheduling';
import { ChangeHistory } from './change-history';
import type { Search } from './change-search';

const exportBatch = 500;

const columns: Columns<Change> = {
  id: ({ id }) => id,
  at: ({ at }) => at,
  earliestAt: ({ earliestAt }) => earliestAt,
  cluster: ({ cluster }) => cluster,
  sequence: ({ sequence }) => sequence,
  kind: ({ subject }) => subject.kind,
  namespace: ({ subject }) => subject.namespace,
  name: ({ subject }) => subject.name,
  pool: ({ pool }) => pool,
  type: ({ type }) => type,
  added: (row) => describeChange(row).added.join('\n'),
  removed: (row) => describeChange(row).removed.join('\n'),
  actorType: ({ actor }) => actor.type,
  actor: ({ actor }) => actor.name,
  actorUncertain: ({ audit }) => audit?.uncertain,
  impersonatedUser: ({ audit }) => audit?.impersonatedUser,
  fieldManager: ({ fieldManager }) => fieldManager,
  planId: ({ planId }) => planId,
  reason: ({ reason }) => reason,
  approver: ({ approver }) => approver,
  cause: ({ cause }) => cause?.message,
  evictedCount: ({ evictedCount }) => evictedCount,
  evicted: ({ evicted }) => evicted.map(({ namespace, name }) => `${namespace}/${name}`).join('\n'),
  before: ({ before }) => before,
  after: ({ after }) => after,
  actorOwner: ({ actor }) => actor.owner,
  authorType: ({ author }) => author?.type,
  author: ({ author }) => author?.name,
  authorOwner: ({ author }) => author?.owner,
  approverType: ({ approvedBy }) => approvedBy?.type,
  approverOwner: ({ approvedBy }) => approvedBy?.owner,
  evictionsUnknown: ({ evictionsUnknown }) => evictionsUnknown,
  actorRole: ({ audit }) => audit?.role,
  kubernetesUser: ({ audit }) => audit?.kubernetesUser,
  landedCount: ({ landings }) => landings?.count,
  landed: ({ landings }) => landings?.workloads.map(({ subject }) => subjectKey(subject)).join('\n'),
  landingsUnknown: ({ landings }) => landings?.unknown?.message,
};

@Injectable()
export class ChangeExport {
  constructor(
    private readonly history: ChangeHistory,
    private readonly fleet: Fleet,
    private readonly accessLog: AccessLog,
  ) {}

  @Handles(exportChanges)
  async export({ actor, params: { format, ...filter } }: Call<typeof exportChanges>): Promise<Download> {
    const seen = await this.fleet.everSeen(actor, filter);
    const clusters = seen.filter(({ source }) => source !== 'sample');
    if (clusters.length === 0 && seen.length > 0) throw new DomainError('conflict', 'sample_not_exported');
    await this.accessLog.record(actor, { action: 'history.exported', details: { format, filter } });
    return exportFile({ name: 'history', format, columns, batches: this.batches({ clusters, filter }) });
  }

  private async *batches(search: Search): AsyncGenerator<Change[]> {
    let cursor: string | undefined;
    do {
      const page = await this.history.page(search, { limit: exportBatch, cursor });
      yield page.items.map((view) => change.parse(view));
      cursor = page.nextCursor ?? undefined;
    } while (cursor !== undefined);
  }
}
