import { planAttribution } from '@taintdeck/history';
import { fieldManager } from '@taintdeck/kube';
import {
  decide,
  emptyingOf,
  fieldsOf,
  findTarget,
  givingBack,
  isHeld,
  nextOnNode,
  type LoadedPlan,
  type NodeReport,
  type PlanEvent,
  type Step,
  type Written,
} from '@taintdeck/planning';
import { groupBy } from '@taintdeck/scheduling';
import type { MadeUpCluster } from './made-up-cluster';
import type { StoryClock } from './story-clock';

const secondsBetweenLooks = 15;

/** Carries a plan that has started to its end in a made-up cluster, and reports what the runner would. */
export class MadeUpRun {
  constructor(
    private plan: LoadedPlan,
    private readonly entry: { readonly id: string; readonly name: string },
    private readonly cluster: MadeUpCluster,
    private readonly clock: StoryClock,
    private readonly deliver: (event: PlanEvent) => LoadedPlan,
  ) {}

  finish(): void {
    while (this.plan.status === 'applying') {
      if (this.plan.nextWaveAt) this.clock.waitUntil(this.plan.nextWaveAt);
      if (this.plan.method.rolling) this.runBatch();
      else this.runWave();
      this.clock.wait(1);
      this.send({ type: 'wave-done', clusterId: this.entry.id, fault: null });
    }
  }

  private runWave(): void {
    const results = this.plan.steps
      .filter(({ wave }) => wave === this.plan.wave)
      .map((step) => ({ position: step.position, outcome: 'done' as const, written: this.write(step) }));
    this.send({ type: 'results', results });
  }

  private runBatch(): void {
    const waiting = this.plan.steps.filter(({ phase }) => phase === 'waiting');
    const batches = [...groupBy(waiting, ({ wave }) => wave).values()];
    this.send({ type: 'batch', batches: batches.map((steps) => steps.map(({ position }) => position)) });
    while (this.plan.status === 'applying' && this.plan.steps.some(isHeld)) {
      this.tend();
      this.clock.wait(secondsBetweenLooks);
    }
  }

  private tend(): void {
    const { plan, cluster } = this;
    const { state } = cluster;
    const held = plan.steps.filter(isHeld);
    const closed = held.filter(({ phase, maintenance }) => phase === 'emptying' && maintenance?.baseline);
    const evictions = { evictOnce: {}, gone: new Set<string>(), refusals: new Map() };
    const emptying = emptyingOf(state, { steps: closed, method: plan.method }, evictions);
    const nodes = held.map((step): NodeReport => {
      const { write, alarm: _alarm, ...found } = nextOnNode(state, plan, step, emptying, this.clock.now());
      const done = write && { written: write === 'edit' ? this.write(step) : this.giveBack(step) };
      return { position: step.position, from: step.phase, ...found, ...done };
    });
    this.send({ type: 'progress', clusterId: this.entry.id, nodes, waits: [] });
    // One pod of a workload at a time, so that no disruption budget is broken.
    for (const [{ record }] of groupBy(emptying.due, ({ group }) => group).values())
      cluster.evict(record, planAttribution(plan));
  }

  private write(step: Step): Written | null {
    const target = findTarget(this.cluster.state, step.subject);
    const decision = decide(step, target);
    if (!target || decision.outcome === 'conflict') throw new Error(`The story lost ${step.subject.name}.`);
    if (decision.outcome === 'reached') return null;
    const after = this.cluster.patch(target, decision.after, planAttribution(this.plan));
    return { before: fieldsOf(target), after, certain: true, fenced: false };
  }

  private giveBack(step: Step): null {
    const observed = { cluster: this.entry, state: this.cluster.state, fault: null };
    const reversal = givingBack(observed, step, fieldManager);
    if (reversal) this.write(reversal);
    return null;
  }

  private send(event: PlanEvent): void {
    this.plan = this.deliver(event);
  }
}
