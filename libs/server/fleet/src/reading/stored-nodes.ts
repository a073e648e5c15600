import { readVersions, versionIds, type NodeVersion } from '@taintdeck/history';
import { byName } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import pLimit from 'p-limit';

/** One cluster's node versions, now or at an instant. Only those that the last reading lacked are fetched. */
export class StoredNodes {
  private readonly inTurn = pLimit(1);
  private byId = new Map<number, NodeVersion>();
  private nodes: readonly NodeVersion[] = [];
  private readFor = '';

  read(
    client: Transaction,
    clusterId: string,
    nodeRevision: number,
    at: Date | null,
  ): Promise<readonly NodeVersion[]> {
    const wanted = `${nodeRevision} ${at?.getTime() ?? 'now'}`;
    if (this.readFor === wanted) return Promise.resolve(this.nodes);
    return this.inTurn(async () => {
      if (this.readFor === wanted) return this.nodes;
      const ids = await versionIds(client, clusterId, 'Node', at);
      const missing = ids.filter((id) => !this.byId.has(id));
      for (const { id, data } of await readVersions<'Node'>(client, missing)) this.byId.set(id, data);
      const held = new Set(ids);
      this.byId = new Map([...this.byId].filter(([id]) => held.has(id)));
      this.nodes = [...this.byId.values()].sort(byName);
      this.readFor = wanted;
      return this.nodes;
    });
  }
}
