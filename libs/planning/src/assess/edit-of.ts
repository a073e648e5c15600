import type { ClusterEdit, ClusterState, NodeEdit, WorkloadEdit } from '@taintdeck/scheduling';
import { findTarget } from '../intent/find-target';
import { decide } from '../intent/intent';
import type { Method, Step } from '../plan/plan';

/** Steps of one cluster, and how they are carried out. */
export interface PlannedEdit {
  readonly steps: readonly Step[];
  readonly method: Method;
}

/** What these steps would write, were they run on this state. Conflicts write nothing, and empty no node. */
export function editOf(state: ClusterState, steps: readonly Step[], method: Method): ClusterEdit {
  const nodes: NodeEdit[] = [];
  const workloads: WorkloadEdit[] = [];
  const reached: string[] = [];
  const waves = new Map<number, string[]>();
  for (const step of steps) {
    const target = findTarget(state, step.subject);
    const decision = decide(step, target);
    if (decision.outcome !== 'conflict' && target?.kind === 'Node') reached.push(target.name);
    if (decision.outcome !== 'write') continue;
    const { taints, cordon, tolerations = [] } = decision.after;
    if (target?.kind !== 'Node') {
      workloads.push({ subject: step.subject, tolerations });
      continue;
    }
    nodes.push({
      name: target.name,
      taints: taints ?? target.taints,
      unschedulable: cordon ?? target.unschedulable,
    });
    const wave = waves.get(step.wave) ?? [];
    waves.set(step.wave, wave);
    wave.push(target.name);
  }
  return {
    nodes,
    workloads,
    strategy: method.strategy,
    ...(method.waves && { waves: [...waves.values()] }),
    ...(method.strategy === 'evacuate' && { emptied: reached, paced: method.rolling !== undefined }),
  };
}
