import { isDeepStrictEqual } from 'node:util';
import { faultOf } from '@taintdeck/fleet';
import { planAttribution } from '@taintdeck/history';
import { KubeError } from '@taintdeck/kube';
import type { EvictOnce, Plan } from '@taintdeck/planning';
import { subjectKey, type PodOnNode, type Reason } from '@taintdeck/scheduling';
import pLimit from 'p-limit';
import type { ClusterPlan, DrainProgress } from '../store/plan-model';
import { updateClusterPlan } from '../store/plan-rows';
import { EvictionLog } from './eviction-log';
import { catchUp, type RunServices } from './run-services';

const inFlight = 8;
const podsPerRound = 64;
const listedPods = 200;

type Standing = Pick<DrainProgress, 'remaining' | 'waitingOn'>;

/** Moves pods through the Eviction API, so that the API server itself upholds every budget, and keeps the record of it. */
export class Evictor {
  readonly gone = new Set<string>();
  /** The last refusal, by workload. */
  readonly refusals = new Map<string, Reason>();
  evictOnce: EvictOnce;
  private readonly deadline: string;
  private readonly log: EvictionLog;
  private stored: DrainProgress | null;

  constructor(
    private readonly services: RunServices,
    private readonly plan: Plan,
    private readonly clusterPlan: ClusterPlan,
    private readonly signal: AbortSignal,
  ) {
    const { clock } = services;
    const earlier = (this.stored = clusterPlan.drain);
    const limit = new Date(clock.now().getTime() + plan.method.drainTimeoutSeconds * 1000).toISOString();
    this.deadline = earlier && earlier.remaining > 0 ? earlier.deadline : limit;
    this.evictOnce = earlier?.evictOnce ?? {};
    this.log = new EvictionLog(earlier, clock);
  }

  get isOverdue(): boolean {
    return this.services.clock.now().getTime() >= Date.parse(this.deadline);
  }

  /** In this cluster, over the whole plan. */
  get count(): number {
    return this.log.before([]).moved.length;
  }

  /** The doubts stay for as long as the cluster cannot be read. */
  async resolveDoubts(): Promise<void> {
    const { session } = this.services;
    if (!this.log.hasDoubts || (await catchUp(session).catch(faultOf))) return;
    const { state } = await session.snapshot();
    if (state.unreadable.includes('Pod')) return;
    for (const pod of this.log.resolveDoubts(state)) session.recordEviction(pod, planAttribution(this.plan));
  }

  /**
   * Asks for the first of these pods, once that is on record, and waits for every answer before it throws.
   * Gives the workloads that were refused: their other pods would be refused alike, and were not asked for.
   */
  async evict(
    due: readonly PodOnNode[],
    standing: Standing,
  ): Promise<{ refused: Set<string>; moved: boolean }> {
    const round = due.slice(0, podsPerRound);
    const [refused, faults, goneBefore] = [new Set<string>(), [] as unknown[], this.gone.size];
    await this.store(standing, round);
    await pLimit(inFlight).map(round, async (pod) => {
      if (faults.length === 0 && !refused.has(subjectKey(pod.workload)))
        await this.evictOne(pod, refused).catch((error: unknown) => faults.push(error));
    });
    // Without the lease, its next holder finds the answers out.
    await this.store(standing).catch((error: unknown) => faults.push(error));
    if (faults.length > 0) throw faults[0];
    return { refused, moved: this.gone.size > goneBefore };
  }

  /** Throws if the lease is lost. */
  async store({ remaining, waitingOn }: Standing, round: readonly PodOnNode[] = []): Promise<void> {
    const { database, store, session } = this.services;
    const { deadline, evictOnce, stored, plan, clusterPlan } = this;
    const drain = {
      deadline,
      remaining,
      waitingOn: waitingOn.slice(0, listedPods),
      evictOnce,
      ...this.log.before(round),
    };
    if (isDeepStrictEqual(drain, stored)) return;
    await database.prisma.$transaction(async (transaction) => {
      await session.assertLease(transaction);
      await updateClusterPlan(transaction, { planId: plan.id, clusterId: clusterPlan.clusterId }, { drain });
    });
    this.stored = drain;
    if (!isDeepStrictEqual({ ...drain, intended: [] }, { ...stored, intended: [] }))
      await store.announce([clusterPlan.clusterName]);
  }

  private async evictOne(pod: PodOnNode, refused: Set<string>): Promise<void> {
    const { namespace, pod: name, uid, node } = pod;
    const key = subjectKey(pod.workload);
    const options = { author: planAttribution(this.plan), signal: this.signal };
    const result = await this.services.session
      .evict({ namespace, name, uid, node }, options)
      .catch((error: unknown) => {
        if (!(error instanceof KubeError)) throw error;
        if (error.leavesWriteInDoubt) this.log.unanswered(pod);
        return { outcome: 'blocked', reason: error.reason } as const;
      });
    if (result.outcome === 'halted') return;
    if (result.outcome === 'blocked') {
      refused.add(key);
      this.refusals.set(key, result.reason);
      return;
    }
    this.gone.add(uid);
    if (!refused.has(key)) this.refusals.delete(key);
    if (result.outcome === 'evicted') this.log.evicted(pod);
  }
}
