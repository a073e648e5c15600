import { decide, findTarget, type Method, type Step } from '@taintdeck/planning';
import { inSlices } from '@taintdeck/platform';
import {
  drainOf,
  impactSteps,
  subjectKey,
  type ClusterEdit,
  type ClusterImpact,
  type ClusterState,
  type NodeEdit,
  type WorkloadEdit,
} from '@taintdeck/scheduling';
import { impactDuration } from './impact-duration';

/** What these steps would write, were they run on this state. Conflicts write nothing. */
export function editOf(state: ClusterState, steps: readonly Step[], method: Method): ClusterEdit {
  const nodes: NodeEdit[] = [];
  const workloads: WorkloadEdit[] = [];
  const waves = new Map<number, string[]>();
  for (const step of steps) {
    const target = findTarget(state, step.subject);
    const decision = decide(step, target);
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
  return { nodes, workloads, strategy: method.strategy, ...(method.waves && { waves: [...waves.values()] }) };
}

/** In slices, so that the simulation holds up no other request. */
export async function impactOfSteps(
  state: ClusterState,
  steps: readonly Step[],
  method: Method,
): Promise<ClusterImpact> {
  const edit = editOf(state, steps, method);
  const { result: impact, spentMs } = await inSlices(impactSteps(state, edit));
  impactDuration.observe(spentMs / 1000);
  if (!method.fenceFirst || impact.reEvicted.length === 0) return impact;
  const passing = new Set(drainOf(state, edit).blockers.map(({ workload }) => subjectKey(workload)));
  return { ...impact, reEvicted: impact.reEvicted.filter((workload) => passing.has(subjectKey(workload))) };
}
