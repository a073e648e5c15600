import { holdingTaintsOf, taintsMissingFrom, type ClusterState, type Taint } from '@taintdeck/scheduling';
import { editOf, type PlannedEdit } from '../assess/edit-of';
import type { NodeIntent } from '../fields/intent';
import { temporaryTaints, withTaints } from '../fields/taints';
import type { Step } from '../plan/plan';

/** Gives each step the NoSchedule taints that go on before its NoExecute, where the method asks for them. */
export function withHoldingTaints(state: ClusterState, { steps, method }: PlannedEdit): readonly Step[] {
  if (method.strategy !== 'drain' && !method.fenceFirst) return steps;
  const holds = holdingTaintsOf(state, editOf(state, steps, method));
  const byNode = new Map(holds.map(({ node, taints }) => [node, taints]));
  return steps.map((step) => {
    const taints = byNode.get(step.subject.name);
    if (!taints || step.intent.type !== 'node') return step;
    return { ...step, intent: { ...step.intent, fence: withTaints(step.intent.fence, taints) } };
  });
}

/** Makes what a stopped plan left on a node part of its successor, which would take it for someone else's. */
export function inheritHoldingTaints(intent: NodeIntent, earlier: Step): NodeIntent {
  const left = leftBy(earlier);
  const inherited = taintsMissingFrom(left, taintsMissingFrom(left, intent.from));
  if (inherited.length === 0) return intent;
  const [from, to] = [taintsMissingFrom(intent.from, inherited), taintsMissingFrom(intent.to, inherited)];
  return { ...intent, from, to, fence: inherited, inherited };
}

function leftBy({ intent, written, status }: Step): readonly Taint[] {
  if (intent.type !== 'node' || status === 'applied') return [];
  return written?.fenced ? temporaryTaints(intent) : (intent.inherited ?? []);
}
