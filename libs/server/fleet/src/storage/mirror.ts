import { sameRecord, type Interner } from '@taintdeck/kube';
import {
  ClusterStore,
  detectPoolLabel,
  poolLabelOf,
  poolOf,
  sameValue,
  subjectOf,
  type ClusterRecord,
  type NodeRecord,
  type RecordKind,
} from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import pLimit from 'p-limit';
import type { ClusterHealth } from '../directory/cluster-directory';
import type { Journal, PodsByNamespace, Progress } from './journal';
import { readShards, ShardIndex } from './shards';

const recordsPerBatch = 500;
const recordsPerWrite = 2500;
/** There can be thousands of namespaces, and their counts change with every pod. */
const recountMs = 5000;

/** A cluster's current records in memory, with their copy in the database written behind. */
export class Mirror {
  readonly store = new ClusterStore();
  private readonly shards = new ShardIndex();
  private readonly inTurn = pLimit(1);
  private poolLabel: string | null = null;
  private counted: { at: number; counts?: PodsByNamespace } = { at: -Infinity };

  get isDirty(): boolean {
    return this.shards.dirtyCount > 0;
  }

  async restore(client: Transaction, clusterId: string, interner: Interner): Promise<void> {
    for await (const { records } of readShards(client, clusterId, 0, interner)) {
      for (const record of records) {
        // A pod that was being bound at a crash can be in two rows.
        if (this.stored(record)) this.put(record);
        else {
          this.store.put(record);
          this.shards.restore(record);
        }
      }
    }
  }

  /** Returns what was there before. A record that differs only in its version changes nothing, so caches hold. */
  put(record: ClusterRecord): ClusterRecord | undefined {
    const before = this.stored(record);
    if (before && sameRecord(before, record)) return before;
    this.store.put(record);
    this.shards.replace(before, record);
    return before;
  }

  remove(record: ClusterRecord): ClusterRecord | undefined {
    const before = this.store.remove(record.kind, subjectOf(record).namespace, record.name);
    this.shards.replace(before, undefined);
    return before;
  }

  /** In batches, so that 150,000 pods do not hold up requests. */
  *replaceKindSteps(
    kind: RecordKind,
    records: readonly ClusterRecord[],
    afterBatch?: () => void,
  ): Generator<void> {
    const gone = new Set<ClusterRecord>(this.store.records(kind));
    for (let start = 0; start < records.length; start += recordsPerBatch) {
      for (const record of records.slice(start, start + recordsPerBatch))
        gone.delete(this.put(record) ?? record);
      afterBatch?.();
      yield;
    }
    for (const record of gone) this.remove(record);
    afterBatch?.();
  }

  poolOf(node: NodeRecord): string | null {
    return poolOf(node, this.poolLabel ?? detectPoolLabel([node]));
  }

  /** Also settles which label names the pools. */
  count(): Pick<ClusterHealth, 'nodeCount' | 'taintedNodeCount' | 'podCount' | 'poolLabel'> {
    const state = this.store.state();
    this.poolLabel = poolLabelOf(state);
    return {
      nodeCount: state.nodes.length,
      taintedNodeCount: state.nodes.filter(({ taints }) => taints.length > 0).length,
      podCount: state.podCount,
      poolLabel: this.poolLabel,
    };
  }

  /** The counts, if they differ from those last given, and that was a while ago or they are wanted `now`. */
  recountNamespaces({ now }: { readonly now: boolean }): PodsByNamespace | undefined {
    const { at, counts: last } = this.counted;
    if (!now && performance.now() - at < recountMs) return undefined;
    const counts = this.store.podsByNamespace();
    this.counted = { at: performance.now(), counts };
    return sameValue(counts, last) ? undefined : counts;
  }

  /**
   * Writes the rows that are out of date now, one batch at a time, so that change records can go between.
   * The last batch is only appended: what the caller appends next shares its transaction.
   */
  writeBehind(journal: Journal, progress?: Progress): Promise<void> {
    // Two at once could append a row's older text after its newer one.
    return this.inTurn(() => this.writeDirty(journal, progress));
  }

  private async writeDirty(journal: Journal, progress: Progress | undefined): Promise<void> {
    for (let left = this.shards.dirtyCount; left > 0 && this.shards.dirtyCount > 0;) {
      const shards = this.shards.takeDirty(recordsPerWrite);
      left -= shards.length;
      journal.append({ shards, progress });
      if (left > 0) await journal.flushed();
    }
  }

  private stored(record: ClusterRecord): ClusterRecord | undefined {
    return this.store.get(record.kind, subjectOf(record).namespace, record.name);
  }
}
