import { Interner } from '@taintdeck/kube';
import { ClusterStore, subjectOf, type ClusterRecord, type ClusterState } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import pLimit from 'p-limit';
import { readShards } from '../storage/shards';
import type { ClusterEntry } from '../directory/cluster-directory';

/** A cluster that is not collected here, read from the database and kept up by its revision. */
export class StoredState {
  private readonly store = new ClusterStore();
  private readonly interner = new Interner();
  private readonly shards = new Map<string, ReadonlySet<ClusterRecord>>();
  private readonly inTurn = pLimit(1);
  private revision = 0;

  read(client: Transaction, cluster: ClusterEntry): Promise<ClusterState> {
    return this.inTurn(async () => {
      if (cluster.revision > this.revision) {
        for await (const { kind, shard, records } of readShards(
          client,
          cluster.id,
          this.revision,
          this.interner,
        )) {
          this.replaceShard(`${kind}/${shard}`, records);
        }
        this.revision = cluster.revision;
      }
      this.store.setSettings(cluster.settings);
      this.store.setUnreadable(cluster.health.unknownKinds);
      return this.store.state();
    });
  }

  private replaceShard(key: string, records: readonly ClusterRecord[]): void {
    for (const record of records) this.store.put(record);
    const members = new Set(records.map((record) => this.stored(record) ?? record));
    for (const former of this.shards.get(key) ?? []) {
      // A pod moves to another row when it is bound, and that row may have been read first.
      if (members.has(former) || this.stored(former) !== former) continue;
      this.store.remove(former.kind, subjectOf(former).namespace, former.name);
    }
    this.shards.set(key, members);
  }

  private stored(record: ClusterRecord): ClusterRecord | undefined {
    return this.store.get(record.kind, subjectOf(record).namespace, record.name);
  }
}
