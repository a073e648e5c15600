import { isBeingRemoved, isDown, reason, type ClusterState, type NodeRecord } from '@taintdeck/scheduling';
import { decide, shows } from '../intent/intent';
import type { NodeReport } from '../life/events';
import type { Ending, Wait } from '../plan/maintenance';
import type { Plan, Step } from '../plan/plan';
import type { Emptying } from './emptying';
import { baselineOf, daemonWaits, nodesUpIn, workloadWaits } from './recovery';

/** What is to become of a node, given the cluster as it is now. */
export interface Move extends Omit<NodeReport, 'position' | 'from' | 'written'> {
  readonly write?: 'edit' | 'give-back';
  /** It pauses the plan. */
  readonly alarm?: Wait;
}

const removed: Ending = { status: 'skipped', reason: reason('step_node_removed') };
const podsUnreadable: Wait = { reason: reason('drain_needs_pods'), patience: 'limited' };
const replaced: Ending = { status: 'applied', reason: reason('step_node_replaced') };
const openedByAnother: Ending = { status: 'applied', reason: reason('step_opened_by_another') };
const notRebooted: Ending = { status: 'conflict', reason: reason('step_opened_before_reboot') };
const staysClosed: Ending = { status: 'applied', reason: reason('step_stays_closed') };

export function nextOnNode(state: ClusterState, plan: Plan, step: Step, emptying: Emptying, now: Date): Move {
  if (step.phase === 'emptying') return whileEmptying(state, plan, step, emptying);
  if (step.phase === 'out') return whileOut(state, plan, step, now);
  return step.written ? { write: 'give-back' } : whileReturning(state, plan, step);
}

/** Why a node that is waiting or being emptied is left out. Null while it takes part. */
export function dropOut(state: ClusterState, step: Step): Ending | null {
  const node = state.node(step.subject.name);
  if (node?.uid !== step.uid || isBeingRemoved(node)) return removed;
  const decision = decide(step, node);
  const { maintenance, written, intent } = step;
  const wasClosed = maintenance?.baseline ?? (written?.certain && shows(intent, written.after));
  if (wasClosed && decision.outcome !== 'reached')
    return { status: 'conflict', reason: reason('step_reopened', { node: node.name }) };
  return decision.outcome === 'conflict' ? { status: 'conflict', reason: decision.reason } : null;
}

function whileEmptying(state: ClusterState, { status }: Plan, step: Step, emptying: Emptying): Move {
  const ending = dropOut(state, step);
  if (ending?.reason?.code === 'step_reopened')
    return { to: 'returning', ending, alarm: { reason: ending.reason, patience: 'none' } };
  if (ending) return { to: 'returning', ending };
  if (state.unreadable.includes('Pod')) return { waits: [podsUnreadable] };
  const node = state.node(step.subject.name);
  const waits = emptying.waits.get(step.subject.name);
  // To say that a node is empty starts the work on it, which a paused plan must not do.
  if (status === 'paused') return { waits };
  if (waits) return waits.length > 0 ? { waits } : { to: 'out', bootId: node?.bootId };
  return decide(step, node).outcome === 'reached' ? { baseline: baselineOf(state, step) } : { write: 'edit' };
}

function whileOut(state: ClusterState, plan: Plan, step: Step, now: Date): Move {
  const { holdSeconds, until } = plan.method.rolling ?? {};
  const { name } = step.subject;
  const node = state.node(name);
  const waitingFor = (code: string, patience: Wait['patience']): Move => ({
    waits: [{ reason: reason(code, { node: name }), patience }, ...workloadWaits(state, step, 'endless')],
  });
  const heldMs = now.getTime() - Date.parse(step.maintenance?.emptiedAt ?? '');
  const hadItsTime = holdSeconds !== undefined && heldMs >= holdSeconds * 1000;
  if (node ? isBeingRemoved(node) : hadItsTime) return { to: 'returning', ending: removed };
  // The work on a node can be to delete and rebuild it, so one that is gone is still out.
  if (node?.uid !== step.uid)
    return hasSuccessor(state, step, node)
      ? { to: 'returning', ending: replaced }
      : waitingFor('wait_replacement', until === 'rebooted' || hadItsTime ? 'limited' : 'endless');

  const rebooted = node.bootId !== undefined && node.bootId !== step.maintenance?.bootId;
  if (decide(step, node).outcome !== 'reached')
    return { to: 'returning', ending: until === 'rebooted' && !rebooted ? notRebooted : openedByAnother };
  const isOver = hadItsTime || (until === 'rebooted' && rebooted && !isDown(node));
  // A person who pauses may have seen the work go wrong.
  if (isOver && !plan.run?.pause?.by) return { to: 'returning' };
  if (until === 'rebooted')
    return isDown(node) ? waitingFor('wait_node_ready', 'limited') : waitingFor('wait_reboot', 'endless');
  return waitingFor(until === 'released' ? 'wait_release' : 'wait_hold', 'endless');
}

/** Once the edit has been taken back. */
function whileReturning(state: ClusterState, plan: Plan, step: Step): Move {
  if (plan.outcome || step.maintenance?.abandoned) return { to: 'done' };
  if (state.unreadable.includes('Pod')) return { waits: [podsUnreadable] };
  const node = state.node(step.subject.name);
  const stays = node !== undefined && !isBeingRemoved(node);
  const waits: Wait[] = [
    ...(stays && isDown(node) ? [nodeWait('wait_node_ready', node, 'limited')] : []),
    ...(stays ? daemonWaits(state, step) : []),
    ...workloadWaits(state, step, 'limited'),
  ];
  if (waits.length > 0) return { waits };
  const isClosed = node?.uid === step.uid && (node.unschedulable || decide(step, node).outcome === 'reached');
  return isClosed ? { to: 'done', ending: step.maintenance?.ending ?? staysClosed } : { to: 'done' };
}

/** The nodes that keep a batch from starting. Those that a person has skipped, and those on their way out, do not. */
export function nodesDown(state: ClusterState, steps: readonly Step[], patience: Wait['patience']): Wait[] {
  const skipped = new Set(steps.filter(({ status }) => status === 'skipped').map(({ uid }) => uid));
  return state.nodes
    .filter((node) => isDown(node) && !isBeingRemoved(node) && !skipped.has(node.uid))
    .map((node) => nodeWait('rolling_node_down', node, patience));
}

function hasSuccessor(
  state: ClusterState,
  { pool, maintenance }: Step,
  namesake: NodeRecord | undefined,
): boolean {
  return namesake ? !isDown(namesake) : nodesUpIn(state, pool) >= (maintenance?.baseline?.poolSize ?? 0);
}

function nodeWait(code: string, { name }: NodeRecord, patience: Wait['patience']): Wait {
  return { reason: reason(code, { node: name }), patience };
}
