import {
  batchGrowth,
  dropOut,
  inCompatibleGroups,
  nextBatch,
  nodesDown,
  stepsOf,
  withoutPassersBy,
  type NodeReport,
  type Plan,
  type PlanEvent,
  type Wait,
} from '@taintdeck/planning';
import { inSlices } from '@taintdeck/platform';
import { reason, type ClusterImpact, type ClusterState, type HarmGrowth } from '@taintdeck/scheduling';
import type { Applier } from '../life/applier';
import { overlapOf } from '../store/expiry-overlap';
import { holderOf } from '../store/held-nodes';
import type { PreviewedClusterPlan } from '../store/plan-model';
import { readClusterPlans, readSteps } from '../store/plan-rows';
import type { RunServices } from './run-services';

export interface BatchServices extends RunServices {
  readonly applier: Applier;
}

/** Decides whether the next batch of a rolling plan may start in one cluster, and which nodes it has. */
export class BatchGate {
  constructor(
    private readonly services: BatchServices,
    private readonly clusterPlan: PreviewedClusterPlan,
  ) {}

  /** The event that says why not. Null when only the simulation is left to decide. */
  async obstacle(plan: Plan, state: ClusterState): Promise<PlanEvent<'progress'> | null> {
    const { clusterPlan } = this;
    const { database, applier } = this.services;
    const { clusterId } = clusterPlan;
    const all = await readSteps(database.prisma, { planId: plan.id });
    const steps = stepsOf(clusterPlan, all);
    const waiting = steps.filter(({ phase }) => phase === 'waiting');
    const nodes = waiting.flatMap((step): NodeReport | [] => {
      const ending = dropOut(state, step);
      return ending ? { position: step.position, from: 'waiting', to: 'done', ending } : [];
    });
    if (nodes.length > 0) return { type: 'progress', clusterId, nodes, waits: [] };

    const demands = { method: plan.method, clusterPlans: [clusterPlan], steps: waiting };
    const barred = await applier.barTo(plan, demands, new Map([[clusterId, state]]));
    const held =
      (await holderOf(database.prisma, plan, waiting, { onlyOut: true })) ??
      // Such an expiry would open the node while it is out.
      (await overlapOf(database.prisma, waiting, [plan]));
    // Whoever has just applied it is still there to be asked.
    const isAttended =
      plan.startAt === null && !plan.method.rolling?.window && all.every(({ phase }) => phase === 'waiting');
    const allowsDown = plan.run?.allowNodesDown ?? plan.method.rolling?.allowNodesDown;
    const waits: Wait[] = [
      ...(barred ? [{ reason: barred, patience: 'none' } as const] : []),
      ...(allowsDown ? [] : nodesDown(state, steps, isAttended ? 'none' : 'limited')),
      ...(held ? [{ reason: held, patience: 'limited' } as const] : []),
    ];
    return waits.length > 0 ? { type: 'progress', clusterId, nodes: [], waits } : null;
  }

  /** @param evicted How many pods the plan has evicted here. */
  async choose(
    plan: Plan,
    state: ClusterState,
    evicted: number,
  ): Promise<{ event: PlanEvent; impact: ClusterImpact }> {
    const { clusterId, preview } = this.clusterPlan;
    const { method } = plan;
    const waiting = await readSteps(this.services.database.prisma, {
      planId: plan.id,
      clusterId,
      phase: 'waiting',
    });
    const steps = waiting.toSorted((a, b) => a.wave - b.wave);
    const most = await this.mostEvictions(plan);
    const growthOf = (impact: ClusterImpact): HarmGrowth | null =>
      batchGrowth(preview.impact, withoutPassersBy(state, preview.impact, impact), evicted, most);
    const { result: batch } = await inSlices(
      nextBatch(state, { steps, method }, method.rolling?.batch ?? 1, (impact) => !growthOf(impact)),
    );
    const { impact } = batch;
    const growth = growthOf(impact);
    if (growth)
      return {
        impact,
        event: {
          type: 'progress',
          clusterId,
          nodes: [],
          ...grownAt(clusterId, steps[0]?.subject.name ?? '', growth),
        },
      };
    const size = Math.max(
      batch.steps.length,
      ...(preview.rehearsal?.batches.map(({ length }) => length) ?? []),
    );
    const { result: later } = await inSlices(
      inCompatibleGroups(
        state,
        steps.filter((step) => !batch.steps.includes(step)),
        size,
      ),
    );
    return {
      impact,
      event: {
        type: 'batch',
        batches: [batch.steps, ...later].map((own) => own.map(({ position }) => position)),
      },
    };
  }

  /** What the other clusters have left of the confirmed figure. They take turns, so it holds for the whole batch. */
  async mostEvictions({ id, method }: Plan): Promise<number> {
    const others = (await readClusterPlans(this.services.database.prisma, id)).filter(
      ({ clusterId }) => clusterId !== this.clusterPlan.clusterId,
    );
    return others.reduce((left, { drain }) => left - (drain?.moved.length ?? 0), method.maxEvictions ?? 0);
  }
}

export function grownAt(
  clusterId: string,
  node: string,
  growth: HarmGrowth,
): Pick<PlanEvent<'progress'>, 'waits' | 'grown'> {
  const first = [
    ...growth.outages,
    ...growth.pending,
    ...growth.neverReturn,
    ...growth.stranded,
    ...growth.evicted,
  ][0];
  const harm = first
    ? reason('wait_harm_grown', {
        node,
        kind: first.kind,
        namespace: first.namespace ?? '',
        name: first.name,
      })
    : null;
  const counted = growth.evictions && reason('wait_evictions_grown', { node, most: growth.evictions.shown });
  return {
    waits: [
      {
        reason: harm ?? counted ?? reason('wait_harm_unknown', { node }),
        namespace: first?.namespace ?? undefined,
        patience: 'none',
      },
    ],
    grown: { clusterId, growth },
  };
}
