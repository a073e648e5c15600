import { Injectable } from '@nestjs/common';
import { getChange, listChanges, listHistoryEntries, type Page, type ParamsOf } from '@taintdeck/contract';
import { Fleet } from '@taintdeck/fleet';
import { Clock, DomainError, Handles, type Call, type Reply } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { annotationTypes, cursorAfter, findChanges, type Search } from './change-search';
import { forList, readChanges, readSequels, type ChangeView } from './change-views';
import { Folding, placeOf, type Fold } from './folding';
import { gapsDuring, gapsField } from '../gaps/gaps';

type Paging = Pick<ParamsOf<typeof listChanges>, 'limit' | 'cursor'>;

/** A page of entries reads about this many changes at most. A longer fold goes on in the next page. */
const foldedPerPage = 10_000;
const foldBatch = 2000;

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

  async page(search: Search, { limit, cursor }: Paging): Promise<Page<ChangeView>> {
    const { prisma } = this.database;
    const found = await findChanges(prisma, search, { limit: limit + 1, cursor });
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
    const { prisma } = this.database;
    const clusters = await this.fleet.everSeen(actor, filter);
    const { items: folds, nextCursor } = await this.fold({ clusters, filter }, filter);
    const newest = await readChanges(
      prisma,
      clusters,
      folds.map(([{ id }]) => id),
    );
    const older = folds.flatMap((fold) => fold.slice(1).map(({ id }) => id));
    const sequels = await readSequels(prisma, clusters, older);
    const items = newest.map((change) => {
      const fold = folds.find(([{ id }]) => id === change.id) ?? [];
      const clusterIds = new Set(fold.map(({ clusterId }) => clusterId));
      const why = change.planId === null ? 'flapping' : 'plan';
      return {
        change: forList(change),
        fold: fold.length > 1 ? why : null,
        changeCount: fold.length,
        subjectCount: new Set(fold.map(placeOf)).size,
        clusters: distinct(clusters.filter(({ id }) => clusterIds.has(id)).map(({ name }) => name)),
        pools: distinct(fold.flatMap(({ pool }) => pool ?? [])),
        keys: distinct(fold.flatMap(({ keys }) => keys)),
        firstAt: fold.at(-1)?.at.toISOString() ?? change.at,
        evictedCount: fold.reduce(
          (sum, { id }) => sum + (sequels.get(id)?.evicted.size ?? 0),
          change.evictedCount,
        ),
      };
    });
    return { items, nextCursor, ...(await this.gapsOf({ clusters, filter })) };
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

  private async fold(search: Search, { limit, cursor }: Paging): Promise<Page<Fold>> {
    const folding = new Folding(limit);
    for (
      let read = 0, batch = limit * 2;
      read < foldedPerPage;
      read += batch, batch = Math.min(batch * 4, foldBatch)
    ) {
      const found = await findChanges(this.database.prisma, search, { limit: batch, cursor });
      const refused = found.findIndex((change) => !folding.take(change));
      const last = (refused < 0 ? found : found.slice(0, refused)).at(-1);
      if (last) cursor = cursorAfter(last);
      if (refused >= 0) break;
      if (found.length < batch) return { items: folding.folds, nextCursor: null };
    }
    return { items: folding.folds, nextCursor: cursor ?? null };
  }
}

function distinct(texts: readonly string[]): string[] {
  return [...new Set(texts)].sort();
}
