import { groupBy } from '../group-by';
import { kept } from '../kept';
import type { ClusterState, NodeRecord, Subject } from '../model';
import { poolLabelOf, poolOf } from '../platforms/pools';
import type { Steps } from '../steps';
import { subjectKey } from '../subject';
import type { FlowOutcome, PendingWorkload, PodFate, PodFlow } from './impact-model';

export interface Journey {
  readonly workload: Subject;
  readonly fate: PodFate;
  readonly from: NodeRecord;
  /** Where the simulation put its replacement. */
  readonly to: NodeRecord | undefined;
}

/** Of the pods that are not among those counted as Pending. */
const outcomeOfFate: Readonly<Record<PodFate, FlowOutcome>> = {
  lost: 'gone',
  'job-fails': 'gone',
  'stuck-terminating': 'held-up',
  'no-node': 'held-up',
  'held-back': 'held-up',
  'may-stay-pending': 'unsure',
  'not-judged': 'unsure',
  'up-to-owner': 'unsure',
  'not-replaced': 'removed',
  mirror: 'removed',
  finished: 'removed',
  replaced: 'moved',
};

const likeliestPending: readonly PodFate[] = ['no-node', 'may-stay-pending', 'held-back', 'not-judged'];

/** Counts each pod once, and as many Pending as `pending` does. */
export function* flowsOf(
  state: ClusterState,
  journeys: readonly Journey[],
  pending: readonly PendingWorkload[],
): Steps<PodFlow[]> {
  const poolLabel = poolLabelOf(state);
  const pendingOf = new Map(pending.map((entry) => [subjectKey(entry), entry.pods]));
  const flows = new Map<string, Omit<PodFlow, 'pods'> & { pods: number }>();
  for (const [key, own] of groupBy(journeys, ({ workload }) => subjectKey(workload))) {
    const namespace = own[0].workload.namespace ?? '';
    const unplaced = new Set(
      likeliestPending
        .flatMap((wanted) => own.filter(({ fate }) => fate === wanted))
        .slice(0, pendingOf.get(key) ?? 0),
    );
    // Replacements are alike, so the simulation may have booked a node under a pod that it then calls Pending.
    const spare = own.flatMap(({ fate, to }) => (fate !== 'replaced' && to) || []);
    for (const journey of own) {
      const ending = unplaced.has(journey) ? 'pending' : outcomeOfFate[journey.fate];
      const node = ending === 'moved' ? (journey.to ?? spare.pop()) : undefined;
      const outcome = ending === 'moved' && !node ? 'unsure' : ending;
      const [from, to] = [poolOf(journey.from, poolLabel), node ? poolOf(node, poolLabel) : null];
      const flow = (): PodFlow => ({ namespace, from, outcome, to, pods: 0 });
      kept(flows, JSON.stringify([namespace, from, outcome, to]), flow).pods++;
    }
    yield;
  }
  return [...flows.values()];
}
