import { instant, type Draft, type historyEntry, type Page } from '@taintdeck/contract';
import { isUnderWay, type Plan } from '@taintdeck/planning';
import { decodeCursor, encodeCursor } from '@taintdeck/platform';
import { distinctNames } from '@taintdeck/scheduling';
import { Prisma, type Transaction } from '@taintdeck/store';
import { z } from 'zod';
import {
  cursorAfter,
  findChanges,
  olderThan,
  type FoundChange,
  type Paging,
  type Search,
} from './change-search';
import { forList, readChanges } from './change-views';
import { foldIdOf } from './fold-members';
import { totalsOfFolds, type Totals } from './fold-totals';
import { Folding, placeOf, type Fold } from './folding';
import { readLikenesses, type Likeness } from './likeness';
import { cordonEchoes, plansWith } from './plan-changes';

/** A page of entries reads about this many changes at most. Longer flapping or autoscaling goes on in the next page. */
const foldedPerPage = 10_000;
const foldBatch = 2000;

/** Where the last page ended, and the time of the first page's newest change. */
const position = z.tuple([z.string(), instant]);

/** A plan is one entry, at its newest matching change, however many pages its changes would fill. */
export async function readEntries(
  client: Transaction,
  search: Search,
  paging: Paging,
): Promise<Page<Draft<typeof historyEntry>>> {
  const { clusters } = search;
  const { items: folds, nextCursor, likenesses } = await readFolds(client, search, paging);
  const newest = await readChanges(
    client,
    clusters,
    folds.map(([{ id }]) => id),
  );
  const planIds = planIdsOf(newest);
  // Autoscaling evicts nothing, and its folds can be very long.
  const outside = folds.filter(
    ([{ id }, other]) => other && (likenesses.get(id)?.kind ?? 'autoscaling') !== 'autoscaling',
  );
  const totals = await totalsOfFolds(client, search, planIds, outside);
  const plans = (await client.plan.findMany({
    where: { id: { in: planIds } },
    select: { id: true, status: true, method: true },
  })) as unknown as Pick<Plan, 'id' | 'status' | 'method'>[];
  // A dedication evacuates too, but leaves its nodes in service.
  const dedications = await client.planStep.groupBy({
    by: ['planId'],
    where: {
      planId: { in: plans.flatMap(({ id, method }) => (method.strategy === 'evacuate' ? id : [])) },
      intent: { path: ['keepTolerating'], equals: true },
    },
  });
  const dedicating = new Set(dedications.map(({ planId }) => planId));

  const items = newest.flatMap((change) => {
    const fold = folds.find(([{ id }]) => id === change.id);
    if (!fold) return [];
    const { clusterIds, pools, keys, firstAt, ...counts }: Totals = totals.get(
      change.planId ?? change.id,
    ) ?? {
      changeCount: fold.length,
      subjectCount: new Set(fold.map(placeOf)).size,
      clusterIds: fold.map(({ clusterId }) => clusterId),
      pools: fold.flatMap(({ pool }) => pool ?? []),
      keys: fold.flatMap((each) => each.keys),
      firstAt: fold.at(-1)?.at ?? new Date(change.at),
      evictedCount: change.evictedCount,
      landedCount: change.landings?.count ?? 0,
    };
    const plan = plans.find(({ id }) => id === change.planId);
    const maintenance =
      plan?.method.strategy === 'evacuate' &&
      !dedicating.has(plan.id) &&
      (plan.method.rolling ? 'rolling' : 'evacuation');
    const likeness = likenesses.get(change.id);
    const why = counts.changeCount > 1 || maintenance ? (likeness?.kind ?? 'plan') : null;
    const count = (...types: string[]): number => fold.filter(({ type }) => types.includes(type)).length;
    return {
      ...counts,
      change: forList(change),
      fold: why,
      foldId: likeness && (why === 'autoscaling' || why === 'sweep') ? foldIdOf(fold, likeness) : null,
      autoscaling:
        why === 'autoscaling'
          ? { joined: count('node-added', 'node-recreated'), left: count('node-removed') }
          : null,
      maintenance: maintenance || null,
      underWay: plan !== undefined && isUnderWay(plan),
      clusters: distinctNames(clusters.filter(({ id }) => clusterIds.includes(id)).map(({ name }) => name)),
      pools: distinctNames(pools),
      keys: distinctNames(keys),
      firstAt: firstAt.toISOString(),
    };
  });
  return { items, nextCursor };
}

async function readFolds(
  client: Transaction,
  search: Search,
  paging: Paging,
): Promise<Page<Fold> & { readonly likenesses: ReadonlyMap<string, Likeness> }> {
  const { limit } = paging;
  const [start, top] = paging.cursor === undefined ? [] : decodeCursor(paging.cursor, position);
  // What a plan has done since the first page was read is on no page.
  const onEarlierPage = start && top && Prisma.sql`NOT ${olderThan(start)} AND at <= ${new Date(top)}`;
  const folding = new Folding(limit);
  const likenesses = new Map<string, Likeness>();
  let [cursor, newestAt] = [start, top];
  for (
    let read = 0, batch = limit * 2;
    read < foldedPerPage || folding.folds.length === 0;
    read += batch, batch = Math.min(batch * 2, foldBatch)
  ) {
    const found = await findChanges(client, search, { limit: batch, cursor });
    newestAt ??= found[0]?.at.toISOString();
    const listed = onEarlierPage ? await plansWith(client, search, planIdsOf(found), onEarlierPage) : [];
    const echoes = await cordonEchoes(client, search, found);
    for (const [id, likeness] of await readLikenesses(client, search.clusters, found))
      likenesses.set(id, likeness);
    const refused = found.findIndex((change) => {
      const likeness = likenesses.get(change.id);
      const isEcho = echoes.has(change.id) && likeness?.kind !== 'autoscaling';
      if (!isEcho && !listed.includes(change.planId ?? '')) return !folding.take(change, likeness);
      folding.passOver(change, likeness);
      return false;
    });
    const last = (refused < 0 ? found : found.slice(0, refused)).at(-1);
    if (last) cursor = cursorAfter(last);
    if (refused >= 0) break;
    if (found.length < batch) return { items: folding.folds, nextCursor: null, likenesses };
  }
  return { items: folding.folds, nextCursor: encodeCursor([cursor, newestAt]), likenesses };
}

function planIdsOf(changes: readonly Pick<FoundChange, 'planId'>[]): string[] {
  return distinctNames(changes.flatMap(({ planId }) => planId ?? []));
}
