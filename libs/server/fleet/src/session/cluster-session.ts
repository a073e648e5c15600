import type { Attribution } from '@taintdeck/history';
import {
  KubeReader,
  KubeWriter,
  type Connection,
  type EvictionResult,
  type WriteResult,
} from '@taintdeck/kube';
import { fieldsOf, type EditableFields } from '@taintdeck/planning';
import { DomainError } from '@taintdeck/platform';
import type { ControllerRecord, NodeRecord, PodRecord, Reason, Subject } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import pLimit from 'p-limit';
import type { ClusterEntry } from '../directory/cluster-directory';
import type { ReadOptions, Snapshot } from '../reading/cluster-states';
import type { Collector } from '../collector/collector';
import { leaseLost } from '../storage/leases';

type Target = NodeRecord | ControllerRecord | PodRecord;
type NamedPod = Pick<PodRecord, 'namespace' | 'name' | 'uid'>;
type PodToEvict = NamedPod & { readonly node: string };

export interface WriteOptions {
  readonly author: Attribution;
  /** Once it is aborted, a write that has not been sent is `halted`. */
  readonly signal?: AbortSignal;
}

export interface SessionParts {
  readonly readOnly: boolean;
  /** Absent on a replica that does not hold the cluster's lease. */
  readonly collector: Collector | undefined;
  connect(): Promise<Connection>;
  read(options?: ReadOptions): Promise<Snapshot>;
}

const inFlight = 16;
const halted = { outcome: 'halted' } as const;

/**
 * A plan's only way to an API server. Any replica can read and make dry runs; a write needs the lease that
 * this replica held when the session was opened.
 */
export class ClusterSession {
  private readonly writes = pLimit(inFlight);
  private readonly reads = pLimit(inFlight);
  private clients: Promise<{ reader: KubeReader; writer: KubeWriter }> | undefined;

  constructor(
    readonly cluster: ClusterEntry,
    private readonly parts: SessionParts,
  ) {}

  get isLive(): boolean {
    return this.parts.collector?.isLive ?? false;
  }

  /** Why no further node may go out. */
  get leaving(): Reason | null {
    return this.parts.collector?.leaving ?? null;
  }

  snapshot(options?: ReadOptions): Promise<Snapshot> {
    return this.parts.read(options);
  }

  /** One object, past every cache. */
  async get({ kind, namespace, name }: Subject): Promise<Target | null> {
    const { reader } = await this.connect();
    return this.reads(() => reader.read(kind as Target['kind'], namespace, name));
  }

  /**
   * Replaces the fields in `after`, if the object still has them as `target` does. The intent is stored first,
   * so that the change is recorded once and under its author, even across a crash.
   */
  async patch(
    target: Target,
    after: EditableFields,
    { author, signal }: WriteOptions,
  ): Promise<WriteResult<Target> | typeof halted> {
    const collector = this.forWriting();
    const { writer } = await this.connect();
    const { kind, name, uid } = target;
    const subject = { kind, namespace: 'namespace' in target ? target.namespace : null, name };
    // Only the fields that a patch replaces are tested, so only they are known to have been as read.
    const before = Object.fromEntries(Object.entries(fieldsOf(target)).filter(([field]) => field in after));
    const result = await collector.write(
      { subject, uid, author, before, after },
      { inTurn: this.writes, send: async () => (signal?.aborted ? null : send(writer, target, after)) },
    );
    return result ?? halted;
  }

  async evict(pod: PodToEvict, { author, signal }: WriteOptions): Promise<EvictionResult | typeof halted> {
    const collector = this.forWriting();
    const { writer } = await this.connect();
    await collector.clearToWrite();
    if (signal?.aborted) return halted;
    const result = await writer.evict(pod);
    if (result.outcome === 'evicted') this.recordEviction(pod, author);
    return result;
  }

  /** For an eviction that had no answer, once its pod is seen to have left. A repeat is harmless. */
  recordEviction(pod: PodToEvict, author: Attribution): void {
    this.collector.recordEviction(pod, author);
  }

  /** Whether RBAC lets the credential patch it. */
  async mayPatch({ kind, namespace, name }: Subject): Promise<boolean> {
    const { reader } = await this.connect();
    return this.reads(() => reader.mayPatch({ kind: kind as Target['kind'], namespace, name }));
  }

  /** Has RBAC and admission answer a write, which is not stored. */
  dryRun(trial: { readonly target: Target; readonly after: EditableFields }): Promise<WriteResult<Target>>;
  dryRun(trial: { readonly evict: NamedPod }): Promise<EvictionResult>;
  async dryRun(
    trial: { readonly target: Target; readonly after: EditableFields } | { readonly evict: NamedPod },
  ): Promise<WriteResult<Target> | EvictionResult> {
    const { writer } = await this.connect();
    return 'evict' in trial
      ? writer.evict(trial.evict, { dryRun: true })
      : send(writer, trial.target, trial.after, { dryRun: true });
  }

  /** Resolves when history has every write that went through, also those that a crash left without an answer. */
  async resolveIntents(): Promise<void> {
    await this.collector.catchUp();
    await this.collector.resolveIntents();
  }

  /** Resolves when every answered write is in history. */
  readBack(): Promise<void> {
    return this.collector.readBack();
  }

  /** Fails the transaction if the lease has moved on, and keeps the lease from moving until it ends. */
  async assertLease(transaction: Transaction): Promise<void> {
    await this.collector.assertLease(transaction);
  }

  /** Also fails the requests that are under way. */
  close(): void {
    void this.clients?.then(
      ({ reader, writer }) => {
        reader.close();
        writer.close();
      },
      () => undefined,
    );
  }

  private get collector(): Collector {
    if (!this.parts.collector) throw leaseLost(this.cluster.name);
    return this.parts.collector;
  }

  private forWriting(): Collector {
    if (this.parts.readOnly) throw new DomainError('forbidden', 'read_only');
    return this.collector;
  }

  private connect(): Promise<{ reader: KubeReader; writer: KubeWriter }> {
    return (this.clients ??= this.parts
      .connect()
      .then((connection) => ({ reader: new KubeReader(connection), writer: new KubeWriter(connection) })));
  }
}

function send(
  writer: KubeWriter,
  target: Target,
  { taints, cordon, tolerations, selectors }: EditableFields,
  options?: { readonly dryRun: boolean },
): Promise<WriteResult<Target>> {
  return target.kind === 'Node'
    ? writer.patchNode(target, { taints, unschedulable: cordon }, options)
    : writer.patchWorkload(target, { tolerations, nodeSelector: selectors?.nodeSelector }, options);
}
