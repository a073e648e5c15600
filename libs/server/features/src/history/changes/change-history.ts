import { Injectable } from '@nestjs/common';
import { getChange, getPlanHistory, listChanges, listHistoryEntries, type Page } from '@taintdeck/contract';
import { Fleet } from '@taintdeck/fleet';
import { Clock, DomainError, Handles, type Call, type Reply } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { annotationTypes, cursorAfter, findChanges, type Paging, type Search } from './change-search';
import { forList, readChanges, type ChangeView } from './change-views';
import { gapsDuring, gapsField } from '../gaps/gaps';
import { findMembers } from './fold-members';
import { readEntries } from './history-entries';
import { readTargets } from './plan-targets';

@Injectable()
export class ChangeHistory {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly fleet: Fleet,
  ) {}

  @Handles(listChanges)
  async list({ actor, params: filter }: Call<typeof listChanges>): Promise<Reply<typeof listChanges>> {
    const search = { clusters: await this.fleet.everSeen(actor, filter), filter };
    const page = await this.page(search, filter);
    return { ...page, items: page.items.map(forList), ...(await this.gapsOf(search)) };
  }

  async page(
    search: Search,
    { limit, cursor, fold }: Paging & { readonly fold?: string },
  ): Promise<Page<ChangeView>> {
    const { prisma } = this.database;
    const paging = { limit: limit + 1, cursor };
    const found = await (fold === undefined
      ? findChanges(prisma, search, paging)
      : findMembers(prisma, search, fold, paging));
    const ids = found.slice(0, limit).map(({ id }) => id);
    const last = found.length > limit ? found[limit - 1] : undefined;
    return {
      items: await readChanges(prisma, search.clusters, ids),
      nextCursor: last ? cursorAfter(last) : null,
    };
  }

  @Handles(getChange)
  async one({ actor, params: { id } }: Call<typeof getChange>): Promise<ChangeView> {
    const { prisma } = this.database;
    const row = await prisma.change.findFirst({
      where: { id, type: { notIn: annotationTypes } },
      select: { clusterId: true, namespace: true },
    });
    const clusters = (await this.fleet.everSeen(actor)).filter(
      (cluster) => cluster.id === row?.clusterId && cluster.scope.sees(row.namespace),
    );
    const [view] = clusters.length > 0 ? await readChanges(prisma, clusters, [id]) : [];
    if (!view) throw new DomainError('not-found', 'change_not_found');
    return view;
  }

  @Handles(listHistoryEntries)
  async entries({
    actor,
    params: filter,
  }: Call<typeof listHistoryEntries>): Promise<Reply<typeof listHistoryEntries>> {
    const search = { clusters: await this.fleet.everSeen(actor, filter), filter };
    return { ...(await readEntries(this.database.prisma, search, filter)), ...(await this.gapsOf(search)) };
  }

  /** A plan that does not exist reads as one that the actor may not see: it has changed nothing. */
  @Handles(getPlanHistory)
  async ofPlan({
    actor,
    params: { id, ...filter },
  }: Call<typeof getPlanHistory>): Promise<Reply<typeof getPlanHistory>> {
    const search = { clusters: await this.fleet.everSeen(actor, filter), filter };
    return readTargets(this.database.prisma, search, id, filter);
  }

  /** "Nothing changed last night" is no fact if nobody was watching. */
  private async gapsOf({
    clusters,
    filter: { since, until },
  }: Search): Promise<ReturnType<typeof gapsField>> {
    if (since === undefined && until === undefined) return {};
    const from = since === undefined ? undefined : new Date(since);
    return gapsField(
      await gapsDuring(this.database.prisma, clusters, from, new Date(until ?? this.clock.now())),
    );
  }
}
