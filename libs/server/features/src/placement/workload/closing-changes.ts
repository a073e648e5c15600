import { Injectable } from '@nestjs/common';
import type { PendingDraft } from '@taintdeck/contract/pending-pods';
import { Fleet, orMissing, type VisibleCluster } from '@taintdeck/fleet';
import {
  byName,
  cordonTaint,
  findSorted,
  formatTaint,
  groupBy,
  sameTaintIdentity,
  type ClosedNode,
  type Taint,
} from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { forList, readChanges } from '../../history/changes/change-views';
import { dated } from '../taint/dated-taint';

/** A recorded change that put a taint, or with null a cordon, on one node. */
interface Closing {
  readonly id: string;
  readonly sequence: bigint;
  readonly taint: Taint | null;
}

const mostChanges = 3;

/** Finds in History what closed nodes to a Pending pod. Every reader of a cluster may see its nodes' changes. */
@Injectable()
export class ClosingChanges {
  constructor(
    private readonly database: Database,
    private readonly fleet: Fleet,
  ) {}

  async of(cluster: VisibleCluster, closed: readonly ClosedNode[]): Promise<PendingDraft['closedBy']> {
    if (closed.length === 0) return [];
    const closings = [...(await this.taintings(cluster, closed)), ...(await this.cordons(cluster, closed))];
    closings.sort((a, b) => Number(b.sequence - a.sequence));
    const newest = [...groupBy(closings, ({ taint }) => taint && formatTaint(taint)).values()]
      .slice(0, mostChanges)
      .map((alike) => ({ nodeCount: alike.length, ...alike[0] }));
    const changes = await readChanges(
      this.database.prisma,
      [cluster],
      newest.map(({ id }) => id),
    );
    return newest.flatMap(({ id, taint, nodeCount }) => {
      const change = changes.find((each) => each.id === id);
      return change ? [{ change: forList(change), taint, nodeCount }] : [];
    });
  }

  private async taintings(cluster: VisibleCluster, closed: readonly ClosedNode[]): Promise<Closing[]> {
    const versions = (await orMissing(cluster, this.fleet.nodes(cluster), [])) ?? [];
    const origins = closed.flatMap(({ node, taints, cordoned }) => {
      const recorded = findSorted(versions, node, byName);
      if (recorded?.uid !== node.uid) return [];
      // A controller adds the cordon's taint, and only the cordon names who did it.
      return taints
        .filter((taint) => !cordoned || !sameTaintIdentity(taint, cordonTaint))
        .map((taint) => ({ taint, id: dated(taint, recorded).changeId }));
    });
    // A node that arrived with its taint was never open.
    const rows = await this.database.prisma.$queryRaw<Omit<Closing, 'taint'>[]>`
      SELECT id, sequence FROM changes
      WHERE id = ANY(${origins.flatMap(({ id }) => id ?? [])}::text[]) AND type = 'taints'`;
    const byId = new Map<string | null, Omit<Closing, 'taint'>>(rows.map((row) => [row.id, row]));
    return origins.flatMap(({ id, taint }) => {
      const row = byId.get(id);
      return row ? [{ taint, ...row }] : [];
    });
  }

  private async cordons(cluster: VisibleCluster, closed: readonly ClosedNode[]): Promise<Closing[]> {
    const nodes = closed.filter(({ cordoned }) => cordoned).map(({ node }) => node);
    if (nodes.length === 0) return [];
    return this.database.prisma.$queryRaw<Closing[]>`
      SELECT id, sequence, NULL AS taint FROM (
        SELECT DISTINCT ON (name) id, sequence, uid, after FROM changes
        WHERE cluster_id = ${cluster.id} AND type = 'cordon' AND name = ANY(${nodes.map(({ name }) => name)}::text[])
        ORDER BY name, sequence DESC
      ) latest WHERE after = 'true'::jsonb AND uid = ANY(${nodes.map(({ uid }) => uid)}::text[])`;
  }
}
