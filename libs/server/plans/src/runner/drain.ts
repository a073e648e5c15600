import { setTimeout as sleep } from 'node:timers/promises';
import { faultOf, type ClusterSession } from '@taintdeck/fleet';
import { planAttribution } from '@taintdeck/history';
import { KubeError } from '@taintdeck/kube';
import { editOf, type Plan, type Step } from '@taintdeck/planning';
import { inSlices, type Clock } from '@taintdeck/platform';
import { drainSteps, reason, subjectKey, type PodOnNode, type Reason } from '@taintdeck/scheduling';
import pLimit from 'p-limit';
import type { DrainProgress } from '../store/plan-model';
import { EvictionLog } from './eviction-log';

const inFlight = 8;
const podsPerRound = 64;
const roundMs = 1000;
const listedPods = 200;

export interface DrainJob {
  readonly session: ClusterSession;
  readonly clock: Clock;
  readonly plan: Plan;
  readonly steps: readonly Step[];
  readonly earlier: DrainProgress | null;
  readonly signal: AbortSignal;
  catchUp(): Promise<void>;
  /** Aborts the signal if the harm has grown. No pod is moved that it has not counted. */
  assess(): Promise<void>;
  /** Throws if the lease is lost. Every round of evictions is preceded by one, which names its pods. */
  report(progress: DrainProgress): Promise<void>;
}

/** Moves pods off fenced nodes through the Eviction API, so that the API server itself upholds every budget. */
export class Drain {
  private readonly deadline: string;
  private readonly log: EvictionLog;
  private reported: DrainProgress | null = null;
  private readonly gone = new Set<string>();
  private readonly assessed = new Set<string>();
  /** The last refusal, by workload. */
  private readonly refusals = new Map<string, Reason>();
  /** Workloads refused since the last pause. Their other pods would be refused alike, and are not asked for. */
  private readonly refused = new Set<string>();

  constructor(private readonly job: DrainJob) {
    const { earlier, plan, clock } = job;
    const limit = new Date(clock.now().getTime() + plan.method.drainTimeoutSeconds * 1000).toISOString();
    this.deadline = earlier && earlier.remaining > 0 ? earlier.deadline : limit;
    this.log = new EvictionLog(earlier, clock);
  }

  /** Null once fresh state shows nothing left to move; otherwise why NoExecute must not be added. */
  async run(): Promise<Reason | null> {
    try {
      return await this.moveAll();
    } finally {
      // However it ends, the last round's answers are stored. Without the lease, its next holder finds them out.
      if (this.reported?.intended?.length)
        await this.job.report({ ...this.reported, ...this.log.before([]) }).catch(() => undefined);
    }
  }

  private async moveAll(): Promise<Reason | null> {
    const { session, clock, plan, steps } = this.job;
    for (let caughtUp = false; ;) {
      if (this.log.hasDoubts) await this.resolveDoubts();
      const { state } = await session.snapshot();
      if (state.unreadable.includes('Pod')) return reason('drain_needs_pods');
      const { pods, blockers } = (await inSlices(drainSteps(state, editOf(state, steps, plan.method))))
        .result;
      const left = pods.filter(({ uid }) => !this.gone.has(uid));
      if (left.length === 0 && !caughtUp) {
        await this.job.catchUp();
        caughtUp = true;
        continue;
      }
      const returning = new Set(blockers.map(({ uid }) => uid));
      const obstacleTo = (pod: PodOnNode): Reason | undefined =>
        returning.has(pod.uid)
          ? reason('drain_fence_passed', { namespace: pod.namespace, pod: pod.pod })
          : this.refusals.get(subjectKey(pod.workload));
      const overdue = clock.now().getTime() >= Date.parse(this.deadline);
      const movable = left.filter(
        (pod) => !returning.has(pod.uid) && !this.refused.has(subjectKey(pod.workload)),
      );
      if (left.some(({ uid }) => !this.assessed.has(uid))) {
        // The pods that have been moved count too, so they are stored first.
        if (this.reported) await this.report(left, obstacleTo, []);
        await this.job.assess();
        for (const { uid } of left) this.assessed.add(uid);
      }
      const round = overdue || this.job.signal.aborted ? [] : movable.slice(0, podsPerRound);
      await this.report(left, obstacleTo, round);
      if (this.job.signal.aborted) return reason('drain_stopped');
      if (left.length === 0) return null;
      if (overdue) return reason('drain_timed_out', { count: left.length });

      caughtUp = false;
      if (round.length > 0) await this.evictAll(round);
      else {
        await sleep(roundMs, undefined, { signal: this.job.signal }).catch(() => undefined);
        this.refused.clear();
      }
    }
  }

  /** The doubts stay for as long as the cluster cannot be read. */
  private async resolveDoubts(): Promise<void> {
    const { session, plan } = this.job;
    if (await this.job.catchUp().catch(faultOf)) return;
    const { state } = await session.snapshot();
    if (state.unreadable.includes('Pod')) return;
    for (const pod of this.log.resolveDoubts(state)) session.recordEviction(pod, planAttribution(plan));
  }

  /** Waits for every answer before it throws. */
  private async evictAll(round: readonly PodOnNode[]): Promise<void> {
    const faults: unknown[] = [];
    await pLimit(inFlight).map(round, async (pod) => {
      if (faults.length === 0) await this.evict(pod).catch((error: unknown) => faults.push(error));
    });
    if (faults.length > 0) throw faults[0];
  }

  private async evict(pod: PodOnNode): Promise<void> {
    const { session, plan, signal } = this.job;
    const { namespace, pod: name, uid, node } = pod;
    const key = subjectKey(pod.workload);
    if (this.refused.has(key)) return;
    const options = { author: planAttribution(plan), signal };
    const result = await session.evict({ namespace, name, uid, node }, options).catch((error: unknown) => {
      if (!(error instanceof KubeError)) throw error;
      if (error.leavesWriteInDoubt) this.log.unanswered(pod);
      return { outcome: 'blocked', reason: error.reason } as const;
    });
    if (result.outcome === 'halted') return;
    if (result.outcome === 'blocked') {
      this.refused.add(key);
      this.refusals.set(key, result.reason);
      return;
    }
    this.gone.add(uid);
    if (result.outcome === 'evicted') this.log.evicted(pod);
  }

  private async report(
    left: readonly PodOnNode[],
    obstacleTo: (pod: PodOnNode) => Reason | undefined,
    round: readonly PodOnNode[],
  ): Promise<void> {
    const waitingOn = left.flatMap((waiting) => {
      const { namespace, pod, node } = waiting;
      const obstacle = obstacleTo(waiting);
      return obstacle ? [{ namespace, pod, node, reason: obstacle }] : [];
    });
    this.reported = {
      deadline: this.deadline,
      remaining: left.length,
      waitingOn: waitingOn.slice(0, listedPods),
      ...this.log.before(round),
    };
    await this.job.report(this.reported);
  }
}
