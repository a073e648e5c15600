import { setTimeout as sleep } from 'node:timers/promises';
import type { ClusterSession } from '@taintdeck/fleet';
import {
  decide,
  editOf,
  emptyingOf,
  missingConsent,
  type Method,
  type Step,
  type StepResult,
} from '@taintdeck/planning';
import { inSlices } from '@taintdeck/platform';
import { drainSteps, reason, subjectKey, type PodOnNode, type Reason } from '@taintdeck/scheduling';
import type { DrainProgress } from '../store/plan-model';
import type { Evictor } from './evictor';
import { catchUp } from './run-services';

const roundMs = 1000;

export interface DrainJob {
  readonly session: ClusterSession;
  readonly evictor: Evictor;
  readonly method: Method;
  readonly signal: AbortSignal;
  /** Aborts the signal if the harm has grown. No pod is moved that it has not counted. */
  assess(): Promise<void>;
}

/** Moves the pods off the nodes of one wave, within the plan's time limit. */
export class Drain {
  private readonly assessed = new Set<string>();

  constructor(private readonly job: DrainJob) {}

  /** Ahead of NoExecute. Null once fresh state shows nothing left to move; otherwise why it must not be added. */
  async aheadOfTaint(steps: readonly Step[]): Promise<Reason | null> {
    const { session, evictor, method, signal } = this.job;
    const refused = new Set<string>();
    for (let caughtUp = false; ;) {
      await evictor.resolveDoubts();
      const { state } = await session.snapshot();
      if (state.unreadable.includes('Pod')) return reason('drain_needs_pods');
      const { pods, blockers } = (await inSlices(drainSteps(state, editOf(state, steps, method)))).result;
      const left = pods.filter(({ uid }) => !evictor.gone.has(uid));
      if (left.length === 0 && !caughtUp) {
        await catchUp(session);
        caughtUp = true;
        continue;
      }
      const returning = new Set(blockers.map(({ uid }) => uid));
      const standing = this.standingOf(left, ({ uid, namespace, pod }) =>
        returning.has(uid) ? reason('drain_fence_passed', { namespace, pod }) : null,
      );
      await this.assessNew(left);
      const due = left.filter((pod) => !returning.has(pod.uid) && !refused.has(subjectKey(pod.workload)));
      const stops = signal.aborted || evictor.isOverdue;
      for (const key of (await evictor.evict(stops ? [] : due, standing)).refused) refused.add(key);
      if (stops || left.length === 0) {
        if (signal.aborted) return reason('drain_stopped');
        return left.length === 0 ? null : reason('drain_timed_out', { count: left.length });
      }
      caughtUp = false;
      if (due.length > 0) continue;
      await this.rest();
      refused.clear();
    }
  }

  /** Empties nodes that have been closed, and gives each one's result as soon as fresh state shows it. */
  async *evacuate(closed: readonly Step[]): AsyncGenerator<StepResult> {
    const { session, evictor, method, signal } = this.job;
    for (let [steps, confirms] = [closed, true]; steps.length > 0 && !signal.aborted;) {
      await evictor.resolveDoubts();
      if (confirms) await catchUp(session);
      const { state } = await session.snapshot();
      const { left, due, waits, evictOnce } = emptyingOf(state, { steps, method }, evictor);
      evictor.evictOnce = evictOnce;
      const count = [...waits.values()].flat().length;
      const { isOverdue } = evictor;
      const results = steps.flatMap((step): StepResult | [] => {
        const { position, written, subject } = step;
        const decision = decide(step, state.node(subject.name));
        const failed = (cause: Reason): StepResult => ({
          position,
          written,
          outcome: 'failed',
          reason: cause,
        });
        if (decision.outcome === 'conflict') return { position, written, ...decision };
        if (decision.outcome === 'write') return failed(reason('step_reopened', { node: subject.name }));
        if (state.unreadable.includes('Pod')) return failed(reason('drain_needs_pods'));
        if (waits.get(subject.name)?.length === 0) return { position, written, outcome: 'done' };
        return isOverdue ? failed(reason('evacuate_timed_out', { count })) : [];
      });
      if (results.length > 0 && !confirms) {
        confirms = true;
        continue;
      }
      confirms = false;
      yield* results;
      steps = steps.filter((step) => results.every(({ position }) => position !== step.position));
      const open = new Set(steps.map(({ subject }) => subject.name));
      await this.assessNew(left.filter(({ node }) => open.has(node)));
      const standing = this.standingOf(left, (pod) => missingConsent(pod, method));
      const { moved } = await evictor.evict(
        due.filter(({ node }) => open.has(node)),
        { ...standing, remaining: count },
      );
      if (!moved && steps.length > 0) await this.rest();
    }
  }

  private async assessNew(left: readonly PodOnNode[]): Promise<void> {
    if (left.every(({ uid }) => this.assessed.has(uid))) return;
    await this.job.assess();
    for (const { uid } of left) this.assessed.add(uid);
  }

  private standingOf<Pod extends PodOnNode>(
    left: readonly Pod[],
    obstacleTo: (pod: Pod) => Reason | null,
  ): Pick<DrainProgress, 'remaining' | 'waitingOn'> {
    const waitingOn = left.flatMap((waiting) => {
      const { namespace, pod, node, workload } = waiting;
      const obstacle = obstacleTo(waiting) ?? this.job.evictor.refusals.get(subjectKey(workload));
      return obstacle ? [{ namespace, pod, node, reason: obstacle }] : [];
    });
    return { remaining: left.length, waitingOn };
  }

  private async rest(): Promise<void> {
    await sleep(roundMs, undefined, { signal: this.job.signal }).catch(() => undefined);
  }
}
