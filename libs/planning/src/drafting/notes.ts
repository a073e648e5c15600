import {
  InvalidInput,
  isDown,
  reason,
  subjectOf,
  taintEditNotes,
  tolerationEditNotes,
  underSeveralBudgets,
  type ClusterImpact,
  type ClusterState,
  type PodOnNode,
} from '@taintdeck/scheduling';
import { evacuationNotes } from '../assess/consent';
import type { PlannedEdit } from '../assess/edit-of';
import { quorumNotes } from '../assess/quorum';
import { warning, type Warning } from '../assess/warning';
import { addsNoExecute } from '../intent/node-intent';
import type { DraftStep } from './draft';

/** Whether an edit will be undone or lost, and what it will roll. Throws for one that must not be written. */
export function notesOn(state: ClusterState, { intent, subject }: DraftStep): Warning[] {
  if (intent.type === 'workload') {
    const { editable, notes } = tolerationEditNotes(state, subject, intent.to);
    if (!editable && notes[0]) throw new InvalidInput(notes[0]);
    return notes.map((note) => warning('warning', subject, note));
  }
  const node = state.node(subject.name);
  return (node ? taintEditNotes(node, intent.from, intent.to) : []).map(({ level, taint, reason: cause }) => {
    if (level === 'refused') throw new InvalidInput(cause);
    return warning(level, subject, cause, taint);
  });
}

/** None of these blocks the plan, because a budget can be put right while the drain waits. */
export function notesOnDrain(
  state: ClusterState,
  { steps, method }: PlannedEdit,
  impact: ClusterImpact,
): Warning[] {
  const { strategy, rolling } = method;
  if (strategy === 'direct' || steps.every(({ status }) => status !== 'pending')) return [];
  if (strategy === 'drain' && !steps.some(addsNoExecute))
    return [warning('warning', null, 'drain_moves_nothing')];
  const down = rolling && !rolling.allowNodesDown ? state.nodes.filter(isDown) : [];
  return [
    ...underSeveralBudgets(state, drainedIn(impact)).map(({ workload }) =>
      warning(
        'error',
        workload,
        reason('drain_several_budgets', { kind: workload.kind, name: workload.name }),
      ),
    ),
    ...down.slice(0, 1).map((node) => ({
      ...warning('error', subjectOf(node), reason('rolling_node_down', { node: node.name })),
      count: down.length,
    })),
    ...(rolling ? quorumNotes(state, impact) : []),
    ...evacuationNotes(state, { steps, method }).filter(({ severity }) => severity !== 'error'),
  ];
}

export function drainedIn({ evictions }: ClusterImpact): PodOnNode[] {
  return evictions.filter(({ cause }) => cause === 'drain');
}
